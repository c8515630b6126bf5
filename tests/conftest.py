import importlib
import json
import os
import queue
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("STRIDE_BUILD", ROOT / "build/release"))
STRIDE = BUILD / "bin/stride"
SHARED = ROOT.parent / "shared"
sys.path.append(str(BUILD / "python"))
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the makers' robot files in ../shared")

# A task that takes milliseconds for each update.
TINY = [
    "--set=rollout={environments: 16, steps: 8, shard_size: 4}",
    "--set=networks={actor: [16], critic: [16]}",
]


def stride(*arguments, status=0, **options):
    done = subprocess.run(
        [STRIDE, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options
    )
    assert done.returncode == status, done.stderr
    return done


def ask(*arguments):
    return json.loads(stride(*arguments, "--json").stdout)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def weights(run):
    return ask("inspect", run)["weights_sha256"]


def wait_for(condition, seconds=120):
    """Returns the condition's first true value. The limit only stops a hung test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def updates_logged(run):
    metrics = Path(run) / "metrics.csv"
    return max(0, metrics.read_bytes().count(b"\n") - 1) if metrics.exists() else 0


class Process(subprocess.Popen):
    def __init__(self, command, log, **options):
        self.log = log
        with open(log, "w") as file:
            super().__init__(list(map(str, command)), stdout=file, stderr=file, **options)

    def output(self):
        return self.log.read_text()

    def expect(self, pattern):
        """Waits for the pattern in the output, and returns its last group."""

        def search():
            ended = self.poll() is not None
            match = re.search(pattern, self.output())
            assert match or not ended, self.output()
            return match

        match = wait_for(search)
        return match[match.lastindex or 0]

    def address(self):
        return self.expect(r"listening on (\S+:\d+)\s")


@pytest.fixture
def start(tmp_path):
    """Starts `stride`, or another program, in the background until the test ends."""
    processes = []

    def launch(*arguments, program=(STRIDE,), **options):
        processes.append(Process([*program, *arguments], tmp_path / f"{len(processes)}.log", **options))
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def video_tools():
    folder = ROOT / ".env/video"
    if not folder.is_dir():
        pytest.skip("needs the environment that `./run test` makes from environment-video.yml")
    settings = {"PATH": f"{folder}/bin:{os.environ['PATH']}", "LD_LIBRARY_PATH": f"{folder}/lib"}
    return {key: value for key, value in {**os.environ, **settings}.items() if "DISPLAY" not in key}


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    """A finished run that does not walk. Copy it before changing it."""
    run = tmp_path_factory.mktemp("tiny") / "run"
    stride("train", *TINY, "--set=checkpoints.every_updates=10", "--steps=5120", "--out", run)
    return run


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """The services' messages and stubs, made from the .proto files as a user would."""
    folder = tmp_path_factory.mktemp("stubs")
    outputs = [f"--python_out={folder}", f"--grpc_python_out={folder}"]
    protos = sorted((ROOT / "proto").rglob("*.proto"))
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT}/proto", *outputs, *protos], check=True
    )
    importlib.import_module("stride").__path__.append(str(folder / "stride"))
    names = {}
    for module in [
        f"{service}_service_pb2{kind}" for service in ("policy", "rollout") for kind in ("", "_grpc")
    ]:
        names |= vars(importlib.import_module(f"stride.v1.{module}"))

    class Session:
        """A control session for an upright robot that is still, but for a trace of noise in its gyro."""

        def __init__(self, stub):
            self.requests = queue.Queue()
            self.responses = stub.Control(iter(self.requests.get, None))
            self.requests.put(names["ControlRequest"]())
            self.joints = next(self.responses).summary.interface.joints

        def step(self, sequence, angles=None, **more):
            angles = angles or [joint.rest_rad for joint in self.joints]
            joints = [{"name": j.name, "position_rad": a} for j, a in zip(self.joints, angles, strict=True)]
            readings = {
                "orientation": {"w": 1},
                "angular_velocity_rad_s": {"x": 1e-30 * sequence},
                "joints": joints,
            }
            self.requests.put(names["ControlRequest"](sequence=sequence, readings=readings, **more))
            return next(self.responses)

    return SimpleNamespace(**names, Session=Session, folder=str(folder))

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("STRIDE_BUILD", ROOT / "build/release"))
STRIDE = BUILD / "bin/stride"
SHARED = ROOT.parent / "shared"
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


def weights(run):
    return ask("inspect", run)["weights_sha256"]


def wait_for(condition, seconds=120):
    """Returns the condition's first true value. The limit only stops a hung test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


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


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    """A finished run that does not walk. Copy it before changing it."""
    run = tmp_path_factory.mktemp("tiny") / "run"
    stride("train", *TINY, "--set=checkpoints.every_updates=10", "--steps=5120", "--out", run)
    return run

import os
import shutil
import subprocess
import sys

import grpc
import numpy as np
import onnxruntime
import pytest
from conftest import BUILD, ROOT, TINY, ask, stride, updates_logged, wait_for

ROBUST = ROOT / "configs/policies/x2-robust.policy"


@pytest.fixture
def run(tmp_path, tiny_run):
    return shutil.copytree(tiny_run, tmp_path / "run")


def connect(api, address):
    return api.PolicyServiceStub(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))


def released(api, stub, **choice):
    return stub.GetPolicy(api.GetPolicyRequest(policy=choice)).summary.sha256


def said(done):
    return done.stdout.split()[-1]


@pytest.fixture
def untried(tmp_path):
    """The shipped x2-robust after one update that changes nothing, for a task with no trials to wait for."""
    settings = ["evaluation.trials=null", "curricula=null", "ppo={learning_rate: 1e-7, adaptation: null}"]
    options = [f"--set={each}" for each in [*settings, "rollout={environments: 16, shard_size: 16}"]]
    stride("train", "x2-robust", "--from=x2-robust", *options, "--steps=1", "--out", tmp_path / "untried")
    return tmp_path / "untried/policies/latest.policy"


def test_robots_get_what_is_released_and_a_session_keeps_its_version(api, run, untried, start):
    server = start("serve", run, "--listen=127.0.0.1:0")
    stub = connect(api, server.address())
    watch = stub.WatchPolicy(api.WatchPolicyRequest())
    with pytest.raises(grpc.RpcError, match="stride release"):
        released(api, stub)
    assert released(api, stub, newest=True)
    assert "upright" in stride("release", run, status=1).stderr
    assert "no earlier" in stride("release", run, "--rollback", status=2).stderr

    assert "not trained to stand" in stride("release", run, "--policy=x2-walk", status=1).stderr
    assert "'jvrc1'" in stride("release", run, "--policy=jvrc1-footsteps", status=2).stderr
    first = said(stride("release", run, "--policy", untried))
    assert next(watch).summary.sha256 == first
    session = api.Session(stub)
    before = session.step(1).action
    remote = ["release", "--server", server.address(), "--force"]
    assert "token" in stride(*remote, status=1).stderr
    second = said(stride(*remote, "--token", run / "token"))
    assert next(watch).summary.sha256 == second != first
    assert session.step(2, restart=True).action == before != api.Session(stub).step(1).action

    listed = [line.split() for line in stride("release", run, "--list").stdout.splitlines()]
    assert [(row[0], row[1][:2], row[-1]) for row in listed] == [
        (first, "20", "tested"),
        (second, "20", "forced"),
    ]
    assert listed[0][4] == "passes" and listed[1][2:6] == ["5120", "steps", "no", "verdict"]
    assert said(stride("release", run, "--rollback")) == first == released(api, stub)


def test_a_damaged_release_is_refused_by_name_and_the_last_good_one_stays(api, run, start):
    good = said(stride("release", run, "--force"))
    server = start("serve", run, "--listen=127.0.0.1:0")
    stub = connect(api, server.address())
    bad = said(stride("release", run, "--force", "--policy=x2-walk"))
    os.truncate(run / f"releases/{bad}.policy", 500)
    assert released(api, stub) == good
    server.expect(f"{bad}.policy.*truncated")


def test_the_learner_serves_while_it_trains(api, tmp_path, start):
    training = start("train", *TINY, "--set=checkpoints.every_updates=5", "--out", tmp_path / "run")
    stub = connect(api, training.address())
    watch = stub.WatchPolicy(api.WatchPolicyRequest(policy={"newest": True}))
    assert next(watch).summary.origin.updates < next(watch).summary.origin.updates
    sha256 = said(stride("release", tmp_path / "run", "--force"))
    logged = updates_logged(tmp_path / "run")
    wait_for(lambda: updates_logged(tmp_path / "run") > logged + 30)
    assert released(api, stub) == sha256 != released(api, stub, newest=True)


def test_grpcurl_and_the_python_example_work(api, start):
    address = start("serve", "x2-robust", "--listen=127.0.0.1:0").address()

    def grpcurl(*arguments):
        return subprocess.check_output(["grpcurl", "-plaintext", *arguments], text=True)

    assert "stride.v1.PolicyService" in grpcurl(address, "list")
    assert "SERVING" in grpcurl(address, "grpc.health.v1.Health/Check")
    assert "pelvis" in grpcurl("-d", '{"summary_only": true}', address, "stride.v1.PolicyService/GetPolicy")
    example = [sys.executable, ROOT / "deploy/examples/client.py", address]
    printed = subprocess.check_output(
        example, env={**os.environ, "PYTHONPATH": f"{BUILD}/python:{api.folder}"}, text=True
    )
    assert "left_knee_joint" in printed and "waist_yaw_joint: 0.000" in printed


def test_a_bad_request_is_refused_by_name(api, start):
    session = api.Session(connect(api, start("serve", "x2-robust", "--listen=127.0.0.1:0").address()))
    with pytest.raises(grpc.RpcError, match="left_hip_pitch_joint"):
        session.step(1, angles=[float("nan")] * 12)


@pytest.mark.parametrize("activations", [None, "{activation: relu, tanh_output: true, actor_output_gain: 1}"])
def test_onnx_runtime_agrees_with_the_server(api, tmp_path, start, activations):
    policy = tmp_path / "run/policies/final.policy" if activations else "x2-walk"
    if activations:
        stride("train", *TINY, f"--set=networks={activations}", "--steps=500", "--out", tmp_path / "run")
    stride("export", policy, "--onnx", tmp_path / "p.onnx")
    runtime = onnxruntime.InferenceSession(tmp_path / "p.onnx")
    session = api.Session(
        connect(api, start("serve", policy, "--allow-unproven", "--listen=127.0.0.1:0").address())
    )
    size = runtime.get_inputs()[0].shape[1]
    random = np.random.default_rng(1)
    for sequence in range(1, 30):
        history = np.float32(random.normal(0, 0.3, size))
        memory = {"history": history, "previous_action": [0] * 12, "started": True}
        action = session.step(sequence, memory=memory).action
        at_rest = np.zeros(47, np.float32)
        at_rest[[5, 46]] = -1, 1
        observation = np.concatenate([history[47:], at_rest])[None]
        assert runtime.run(None, {"obs": observation})[0][0].clip(-10, 10) == pytest.approx(
            list(action), abs=1e-4
        )


def test_a_policy_that_failed_or_has_no_verdict_is_not_served_until_it_is_judged(
    tmp_path, tiny_run, untried, start
):
    failed, judged = tmp_path / "failed.policy", tmp_path / "judged.policy"
    assert "stride judge" in stride("serve", tiny_run / "policies/final.policy", status=2).stderr
    assert "upright" in stride("judge", tiny_run, "--out", failed, status=1).stdout
    assert "failed its test" in stride("serve", failed, status=2).stderr
    # Its own model is rigid above the hips, so the whole X2 judges it.
    rigid = ROOT / "tests/fixtures/format-1/x2.policy"
    assert "fails on x2.xml" in stride("judge", rigid, "--out", tmp_path / "old.policy", status=1).stdout
    stride("judge", untried, "--out", judged)
    assert start("serve", judged, "--listen=127.0.0.1:0").address()


def test_the_offline_library_builds_alone_and_another_project_uses_it(tmp_path, start):
    cache = dict(
        line.split("=", 1) for line in (BUILD / "CMakeCache.txt").read_text().splitlines() if "=" in line
    )
    setting = {key.split(":")[0]: value for key, value in cache.items()}

    def build(source, folder, *options):
        tools = [f"-D{key}={setting[key]}" for key in ("CMAKE_CXX_COMPILER", "CMAKE_MAKE_PROGRAM")]
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Torch", "mujoco", "gRPC")]
        prefixes = f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'};{setting['CMAKE_PREFIX_PATH']}"
        cmake = setting["CMAKE_COMMAND"]
        subprocess.run(
            [cmake, "-S", source, "-B", folder, "-GNinja", prefixes, *tools, *hidden, *options], check=True
        )
        subprocess.run([cmake, "--build", folder, "--parallel", "2"], check=True)
        subprocess.run([cmake, "--install", folder, "--prefix", tmp_path / "prefix"], check=True)

    build(
        ROOT, tmp_path / "library", "-DSTRIDE_TRAINING=OFF", "-DSTRIDE_ONLINE=OFF", "-DCMAKE_BUILD_TYPE=None"
    )
    build(ROOT / "deploy/examples", tmp_path / "example")
    program = tmp_path / "example/my_robot"
    robot = start(ROBUST, "--robot=my-robot", "--interface=none", program=[program], cwd=tmp_path)
    robot.expect("s: passive")
    robot.terminate()
    assert robot.wait() == 0 and "at 500 Hz" in robot.output()
    assert "passive" in ask("replay", next(tmp_path.glob("flight-*.log")))["events"][0]
    libraries = subprocess.check_output(["ldd", program], text=True)
    assert not any(f"lib{name}" in libraries for name in ("torch", "mujoco", "grpc"))

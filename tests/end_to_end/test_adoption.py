"""Other trainers' networks as policies."""

import csv

import grpc
import numpy as np
import onnx
import onnxruntime
import pytest
import yaml
from conftest import ROOT, SHARED, ask, needs_shared, stride
from onnx import helper, numpy_helper

RIVALS = {"holosoma": "ppo_g1_29dof.onnx", "unitree_rl_lab": "policy.onnx"}
JOINTS = [f"{side}_{name}_joint" for name in ("knee", "hip_pitch") for side in ("right", "left")]
DESCRIPTION = {
    "robot": "g1",
    "rate_hz": 50,
    "joints": JOINTS,
    "pose_rad": [0.4, 0.5, -0.2, -0.1],
    "action_scale_rad": [0.1, 0.2, 0.15, 0.05],
    "kp": [90, 91, 92, 93],
    "kd": 2,
    "inputs": [
        {"name": "joint_pos", "scale": [1, -2, 3, 4]},
        {"name": "command", "entries": [2], "scale": 0.5},
        {"name": "gait_phase"},
        {"name": "command", "entries": [0, 1], "scale": 2},
        {"name": "actions"},
    ],
    "history": 2,
    "history_order": "by_frame",
    "clock": {"period_s": 0.8, "standing": "zero"},
    "commands": {"vx_m_s": [-1, 1], "vy_m_s": [-1, 1], "yaw_rate_rad_s": [-1, 1]},
}


def write_network(path, activation="Elu", **saving):
    """Normalises 26 inputs, and uses each operator that exporters give a dense layer."""
    random = np.random.default_rng(0)
    shapes = {
        "mean": [26],
        "variance": [1, 26],
        "w1": [26, 8],
        "b1": [8],
        "gain": [8],
        "w2": [4, 8],
        "b2": [4],
    }
    tensors = {name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}
    tensors |= {"variance": tensors["variance"] ** 2 + 0.5, "low": -0.9, "high": 0.9}
    steps = [("Sub", ["mean"]), ("Div", ["std"]), ("MatMul", ["w1"]), ("Add", ["b1"]), (activation, [])]
    steps += [("Mul", ["gain"]), ("Gemm", ["w2", "b2"]), ("Tanh", []), ("Clip", ["low", "high"])]
    nodes = [helper.make_node("Sqrt", ["variance"], ["std"])]
    for i, (operator, operands) in enumerate(steps):
        attributes = {"transB": 1, "alpha": 3.0, "beta": 0.5} if operator == "Gemm" else {}
        nodes.append(helper.make_node(operator, [f"x{i}", *operands], [f"x{i + 1}"], **attributes))
    ends = [
        [helper.make_tensor_value_info(name, 1, ["batch", size])] for name, size in (("x0", 26), ("x9", 4))
    ]
    constants = [numpy_helper.from_array(np.float32(value), name) for name, value in tensors.items()]
    graph = helper.make_graph(nodes, "policy", *ends, constants)
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), path, **saving
    )
    return path


def adopt(network, description, status=0):
    (network.parent / "net.yaml").write_text(yaml.safe_dump(description))
    options = ["--describe", network.parent / "net.yaml", "--out", network.parent / "net.policy"]
    return stride("adopt", network, *options, status=status).stderr


@pytest.fixture
def agrees(api, start):
    """Serves the policy, and gives ONNX Runtime the same steps as `observe` lays them out."""

    def compare(policy, network, observe):
        address = start("serve", policy, "--allow-unproven", "--listen=127.0.0.1:0").address()
        channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        session, runtime = api.Session(api.PolicyServiceStub(channel)), onnxruntime.InferenceSession(network)
        rest, random = np.array([joint.rest_rad for joint in session.joints]), np.random.default_rng(1)
        action, steps = np.zeros(len(rest)), []
        for step in range(20):
            offsets, command = (
                random.uniform(-0.05, 0.05, len(rest)),
                random.uniform(-0.2, 0.2, 3) * (step % 7 != 3),
            )
            steps.append({"time": 0.02 * step, "angles": offsets, "command": command, "action": action})
            asked = dict(zip(("vx_m_s", "vy_m_s", "yaw_rate_rad_s"), command, strict=True))
            response = session.step(step + 1, list(rest + offsets), command=asked)
            action = np.array(response.action)
            (expected,) = runtime.run(None, {runtime.get_inputs()[0].name: np.float32([observe(steps)])})[0]
            assert action == pytest.approx(expected, abs=1e-4)
        return response.joints, action

    return compare


def last(steps, count):
    return ([steps[0]] * count + steps)[-count:]


@pytest.mark.parametrize(
    ("activation", "order", "newest_first"),
    [("Elu", "by_frame", False), ("Tanh", "by_term", True), ("Relu", "by_frame", True)],
)
def test_an_adopted_network_gives_what_onnx_runtime_does(tmp_path, agrees, activation, order, newest_first):
    beside = {"save_as_external_data": True, "location": "net.onnx.data", "size_threshold": 100}
    network = write_network(tmp_path / "net.onnx", activation, **(beside if newest_first else {}))
    adopt(network, DESCRIPTION | {"history_order": order, "newest_first": newest_first})

    def terms(step):
        angle, command = 2 * np.pi * step["time"] / 0.8, step["command"]
        clock = command.any() * np.array([np.sin(angle), np.cos(angle)])
        return [step["angles"] * [1, -2, 3, 4], command[2:] / 2, clock, 2 * command[:2], step["action"]]

    def observe(steps):
        frames = [terms(step) for step in last(steps, 2)][:: -1 if newest_first else 1]
        return np.concatenate(
            [part for row in (frames if order == "by_frame" else zip(*frames, strict=True)) for part in row]
        )

    joints, action = agrees(tmp_path / "net.policy", network, observe)
    assert [(joint.name, joint.kp) for joint in joints[:4]] == list(
        zip(JOINTS, DESCRIPTION["kp"], strict=True)
    )
    targets = DESCRIPTION["pose_rad"] + action * DESCRIPTION["action_scale_rad"]
    assert [joint.target_rad for joint in joints[:4]] == pytest.approx(targets, abs=1e-6) and len(
        joints
    ) == 29


def test_a_mistake_is_named_with_its_line_and_nothing_is_written(tmp_path):
    assert "'Softplus'" in adopt(write_network(tmp_path / "net.onnx", "Softplus"), DESCRIPTION, status=2)
    network = write_network(tmp_path / "net.onnx")
    for change, cause in [
        ({"history": 3}, "make 39 numbers, but the network takes 26"),
        ({"history_order": None}, "by_frame or by_term"),
        ({"kp": [1, 2]}, "one for each of the 4"),
        ({"joints": [*JOINTS[:3], "tail"]}, "unknown joint 'tail'"),
        ({"pose_rad": -1}, "outside the joint's range"),
        ({"clock": None}, "period_s"),
        ({"inputs": [{"name": "gyro"}]}, "base_ang_vel"),
    ]:
        said = adopt(network, DESCRIPTION | change, status=2)
        assert cause in said and "net.yaml" in said, said
    assert "--describe" in stride("adopt", network, "--out", tmp_path / "net.policy", status=2).stderr
    network.write_bytes(network.read_bytes()[:500])
    assert "cut short" in adopt(network, DESCRIPTION, status=2)
    assert not (tmp_path / "net.policy").exists()


@pytest.mark.parametrize("policy", ["x2-robust", "jvrc1-footsteps"])
def test_strides_own_onnx_comes_back_as_the_same_policy(tmp_path, policy):
    for _ in range(2):  # An export may replace an earlier one.
        stride("export", policy, "--onnx", tmp_path / "own.onnx")
    stride("adopt", tmp_path / "own.onnx", "--out", tmp_path / "own.policy")
    options = ["--episodes=1", "--quick", *(["--mode=curved"] if "footsteps" in policy else ["--seconds=4"])]
    before, after = (
        ask("eval", each, *options) | {"policy_sha256": ""} for each in (policy, tmp_path / "own.policy")
    )
    assert before == after


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rivals")
    for name, file in RIVALS.items():
        description = ROOT / f"docs/examples/{name}.yaml"
        stride(
            "adopt",
            SHARED / "policies" / name / file,
            "--describe",
            description,
            "--out",
            folder / f"{name}.policy",
        )
    return {name: folder / f"{name}.policy" for name in RIVALS}


@needs_shared
def test_the_published_networks_give_what_onnx_runtime_does(rivals, agrees):
    gyro, gravity, speeds = np.zeros(3), [0, 0, -1], np.zeros(29)

    def holosoma(steps):
        step = steps[-1]
        clocks = (
            2 * np.pi * (step["time"] + np.array([0, 0.5])) if step["command"].any() else np.full(2, np.pi)
        )
        return np.concatenate(
            [
                step["action"],
                gyro,
                step["command"][[2, 0, 1]],
                np.cos(clocks),
                step["angles"],
                speeds,
                gravity,
                np.sin(clocks),
            ]
        )

    def unitree_rl_lab(steps):
        frames = [
            [gyro, gravity, step["command"], step["angles"], speeds, step["action"]]
            for step in last(steps, 5)
        ]
        return np.concatenate([part for term in zip(*frames, strict=True) for part in term])

    for observe in (holosoma, unitree_rl_lab):
        name = observe.__name__
        agrees(rivals[name], SHARED / "policies" / name / RIVALS[name], observe)


@needs_shared
def test_the_published_policies_walk_as_an_independent_loop_found(rivals):
    model = ["--model", SHARED / "robots/g1_29dof/g1_29dof.xml", "--soles-only", "--friction=0.8"]
    for name, row in {
        "unitree_rl_lab": [0.017, 0.355, 0.018, 2.0],
        "holosoma": [0.121, 0.456, 0.079, 0.8],
    }.items():
        result = ask("eval", rivals[name], *model, "--vx=0.5", "--seconds=12", "--episodes=2", "--quick")
        assert result["speed_error_m_s"] == pytest.approx(row[0], abs=0.01)
        assert [result[key] for key in ("cost_of_transport", "clearance_m", "jitter_nm")] == pytest.approx(
            row[1:], rel=0.1
        )


@needs_shared
def test_the_tour_gives_unitrees_policy_its_public_figures(rivals):
    steering = ["--waypoint-gain=2", "--top-speed=10"]
    result = ask("eval", rivals["unitree_rl_lab"], "--tour", "--batched", "--episodes=64", *steering)
    for name, public in {
        "survival_s": 25.5,
        "completed": 0,
        "position_error_cm": 57,
        "yaw_error_deg": 74,
    }.items():
        assert result["intervals"][name][0] <= public <= result["intervals"][name][1], name


@needs_shared
def test_an_adopted_policy_is_rehearsed_trained_further_and_compared(rivals, tmp_path):
    theirs = rivals["holosoma"]
    assert ask("rehearse", theirs, "--vx=0.15", "--seconds=8", "--episodes=1")["upright"] == 1
    stride("train", "--from", theirs, "--steps=70000", "--out", tmp_path / "tuned")
    stride(
        "compare", theirs, tmp_path / "tuned", "--vx=0.3", "--soles-only", "--episodes=2", "--out", tmp_path
    )
    rows = list(csv.DictReader((tmp_path / "compare.csv").open()))
    assert [(row["group"], row["upright"]) for row in rows] == [("holosoma", "1"), ("tuned", "1")]
    assert rows[0]["speed_error_m_s"] != rows[1]["speed_error_m_s"]

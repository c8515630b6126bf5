"""The verdict, and its measures against physics and against a loop that shares no code with Stride."""

import mujoco
import numpy as np
import pytest
from conftest import ROOT, ask, stride
from onnx_robot import Exported, walk

OLD = ROOT / "tests/fixtures/format-1"


def measure(policy, *options, seconds=10):
    return ask("eval", policy, "--episodes=1", f"--seconds={seconds}", "--quick", *options)


def test_the_measures_agree_with_physics():
    result = measure("x2-walk", "--vx=0.4", "--payload=2")
    assert result["gait"] == "walking"
    assert result["weight_n"] == pytest.approx(43.97 * 9.81, abs=0.1)
    assert result["mean_ground_force_n"] == pytest.approx(result["weight_n"], rel=0.005)
    forces = np.sum(list(result["ground_force_over_cycle_n"].values()), axis=0)
    assert forces.mean() == pytest.approx(result["weight_n"], rel=0.02)
    assert result["peak_ground_force_n"] > result["weight_n"]
    # The task's clock has a period of 0.52 s, and a step is a quarter of a second's travel.
    assert result["cycle_s"] == pytest.approx(0.52, abs=0.005)
    assert result["cadence_steps_per_s"] == pytest.approx(2 / 0.52, rel=0.01)
    assert result["step_length_m"] == pytest.approx(0.26 * result["achieved_velocity"]["vx_m_s"], rel=0.05)


def test_power_and_speed_agree_with_an_independent_loop(tmp_path):
    stride("export", OLD / "x2.policy", "--onnx", tmp_path / "x2.onnx")
    spec = mujoco.MjSpec.from_file(str(OLD / "run/robot.xml"))
    spec.worldbody.add_geom(size=[0, 0, 1], type=0, friction=[0.6, 0, 0], priority=1, conaffinity=255)
    theirs = walk(spec.compile(), Exported(tmp_path / "x2.onnx"), [0.4, 0, 0], seconds=10)
    ours = measure(OLD / "x2.policy", "--vx=0.4")
    assert ours["mean_power_w"] == pytest.approx(theirs.power_w, rel=0.1)
    assert ours["cost_of_transport"] == pytest.approx(theirs.power_w / theirs.weight_times_speed_w, rel=0.1)


def test_a_turn_has_the_radius_of_its_speed_over_its_rate():
    result = measure("x2-robust", "--vx=0.4", "--yaw-rate=-0.5")
    assert result["turning_radius_m"] == pytest.approx(0.8, rel=0.2)
    assert result["achieved_velocity"]["yaw_rate_rad_s"] == pytest.approx(-0.5, rel=0.2)


def test_feet_slip_more_on_ice():
    assert (
        measure("x2-robust", "--vx=0.5", "--friction=0.08")["slip_m_s"]
        > 2 * measure("x2-robust", "--vx=0.5")["slip_m_s"]
        > 0
    )


def test_the_test_covers_what_the_policy_was_trained_for():
    assert list(measure("x2-walk")["bands"]) == ["slow", "forward", "fast"]
    assert len(measure("x2-robust", seconds=3)["bands"]) == 8


def test_at_zero_command_standing_passes_and_marching_fails():
    stands, marches = measure("x2-robust", "--vx=0"), measure("x2-walk", "--vx=0")
    assert (stands["gait"], stands["walks"], marches["gait"], marches["walks"]) == (
        "standing",
        True,
        "marching",
        False,
    )
    assert all(
        stands[name] is None for name in ("cost_of_transport", "turning_radius_m", "cycle_s", "step_length_m")
    )


def test_a_command_beyond_the_range_is_held_to_it_or_said_not_to_be():
    held, free = measure("x2-walk", "--vx=1.5"), measure("x2-walk", "--vx=0.7", "--beyond-range")
    assert held["achieved_velocity"]["vx_m_s"] == pytest.approx(0.5, abs=0.07) and held["gait"] == "straying"
    assert free["achieved_velocity"]["vx_m_s"] > held["achieved_velocity"]["vx_m_s"] + 0.05
    assert (held["commands_held"], free["commands_held"], free["commands_beyond_range"]) == (True, False, 1)


def test_the_verdict_comes_first_and_check_makes_it_the_exit_status(tiny_run):
    short = ["--episodes=1", "--seconds=6"]
    said = stride("eval", tiny_run, *short).stdout
    assert said.startswith("The policy does not walk on its own model in MuJoCo: it is falling.\n  slow: ")
    assert (
        "weight_n" not in said and "weight_n" in stride("eval", tiny_run, *short, "--all", "--quick").stdout
    )
    stride("eval", tiny_run, *short, "--check", status=1)
    stride("eval", "x2-walk", *short, "--check")
    stride("rehearse", "x2-robust", *short, "--check")
    stride("rehearse", "x2-robust", *short, "--check", "--payload=150", status=1)


def test_a_flag_that_does_not_apply_is_refused():
    for arguments in [
        ["eval", "x2-walk", "--rise=0.1"],
        ["play", "x2-walk", "--rise=0.2"],
        ["rehearse", "x2-robust", "--rise=0.2"],
        ["eval", "x2-walk", "--tour", "--push=1"],
        ["eval", "x2-walk", "--hold=waist=1,1"],
        ["eval", "x2-walk", "--top-speed=1"],
        ["eval", "jvrc1-footsteps", "--mode=forward", "--rise=0.1"],
        ["eval", "jvrc1-footsteps", "--vy=0"],
        ["eval", "jvrc1-footsteps", "--seconds=5"],
        ["eval", "jvrc1-footsteps", "--tour"],
    ]:
        stride(*arguments, status=2)


def test_the_tour_runs_for_another_robot_than_the_g1(tiny_run):
    fallen = ask("eval", tiny_run, "--tour", "--episodes=3")
    assert (fallen["completed"], fallen["energy_kj"], fallen["intervals"]["energy_kj"]) == (0, None, None)
    result = ask("eval", "x2-walk", "--tour", "--episodes=3")
    for name in ("survival_s", "position_error_cm", "yaw_error_deg"):
        assert result["intervals"][name][0] < result[name] < result["intervals"][name][1]


def test_inspect_describes_a_policy_file():
    result = ask("inspect", OLD / "x2.policy")
    assert (result["robot"], result["format_version"], result["verdict"]) == ("x2", 1, None)
    assert result["trained"]["vx_m_s"] == [0.1, 0.5] and result["joints"]["left_knee_joint"]["kp"] == 150


def test_pushes_and_the_grid_find_the_policys_limits():
    result = ask("eval", "x2-walk", "--episodes=2", "--grid", "--batched")
    assert set(result["recovery"]) == {"forward", "backward", "left", "right"}
    assert all(0 < way["largest_push_m_s"] < 3 for way in result["recovery"].values())
    for cells in result["grid"].values():
        assert {cell["trained"] for cell in cells} == {True, False}
        assert len({cell["value"] for cell in cells}) == len(cells)
    hardest = result["grid"]["delay_ms"][-1]
    assert hardest["interval"][0] <= hardest["upright"] <= hardest["interval"][1]
    assert result["grid"]["push_m_s"][0]["interval"] == pytest.approx([0.3424, 1], abs=1e-4)

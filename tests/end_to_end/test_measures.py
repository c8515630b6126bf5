"""Measures against physics, and against each other."""

import numpy as np
import pytest
from conftest import ask


def measure(policy, *options):
    return ask("eval", policy, "--episodes=3", "--quick", *options)


def test_the_measures_agree_with_physics():
    result = measure("x2-walk", "--vx=0.4", "--payload=2")
    assert result["gait"] == "walking"
    assert result["weight_n"] == pytest.approx(43.97 * 9.81, abs=0.1)
    assert result["mean_ground_force_n"] == pytest.approx(result["weight_n"], rel=0.005)
    forces = np.sum(list(result["ground_force_over_cycle_n"].values()), axis=0)
    assert forces.mean() == pytest.approx(result["weight_n"], rel=0.02)
    assert result["peak_ground_force_n"] > result["weight_n"]
    assert result["mean_power_w"] == pytest.approx(sum(result["joint_power_w"].values()))
    assert result["mean_power_w"] / (result["weight_n"] * 0.4) == pytest.approx(
        result["cost_of_transport"], rel=0.15
    )
    assert result["cycle_s"] == pytest.approx(0.52, abs=0.005)
    assert result["contact_time_s"]["left"] == pytest.approx(result["duty_factor"]["left"] * 0.52, rel=0.05)
    assert result["trajectory_error_m"] == pytest.approx(18 * result["speed_error_m_s"], abs=0.3)
    assert result["asymmetry"] < 0.03


def test_a_turn_has_the_radius_of_its_speed_over_its_rate():
    assert measure("x2-robust", "--vx=0.4", "--yaw-rate=0.5")["turning_radius_m"] == pytest.approx(
        0.8, rel=0.2
    )


def test_feet_slip_more_on_ice():
    assert (
        measure("x2-robust", "--friction=0.12")["slip_m_s"]
        > 2 * measure("x2-robust", "--friction=1.5")["slip_m_s"]
    )


def test_bad_gaits_are_named(tiny_run):
    assert measure(tiny_run)["gait"] == "falling"
    assert measure("x2-robust", "--vx=0")["gait"] == "standing"


def test_pushes_and_the_grid_find_the_policys_limits():
    result = ask("eval", "x2-walk", "--episodes=2", "--grid")
    assert set(result["recovery"]) == {"forward", "backward", "left", "right"}
    assert all(0 < way["largest_push_m_s"] < 3 for way in result["recovery"].values())
    for cells in result["grid"].values():
        assert {cell["trained"] for cell in cells} == {True, False}
    hardest = result["grid"]["delay_ms"][-1]
    assert hardest["interval"][0] <= hardest["upright"] <= hardest["interval"][1]
    assert result["grid"]["push_m_s"][0]["interval"] == pytest.approx([0.3424, 1], abs=1e-4)

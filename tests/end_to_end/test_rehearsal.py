"""The robot library against a simulated robot, from hanging to holding again."""

import csv
import json

import pytest
from conftest import ROOT, ask, stride, wait_for

SHORT = ["--episodes=1", "--vx=0.3", "--seconds=6"]


def states(result):
    return [event.split()[2] for event in result["events"]]


def test_the_whole_sequence_is_simulated_and_its_log_becomes_a_table(tmp_path):
    log, table = tmp_path / "flight.log", tmp_path / "flight.csv"
    result = ask("rehearse", "x2-robust", *SHORT, "--record", log, "--check")
    assert states(result) == [
        "passive",
        "ramping",
        "holding",
        "running",
        "stopping",
        "ramping",
        "holding",
        "damping",
    ]
    ramp_s, hold_s = (float(event.split()[0]) for event in result["events"][1:3])
    assert hold_s - ramp_s == pytest.approx(2, abs=0.01)
    stride("replay", log, "--csv", table)
    rows = [row for row in csv.DictReader(table.open()) if row["state"] == "running"]
    assert len(rows) == pytest.approx(3000, abs=3) and sum(
        row["policy_step"] != "" for row in rows
    ) == pytest.approx(300, abs=1)
    asked, given = (
        max(abs(float(row[f"left_knee_joint/{name}_nm"])) for row in rows)
        for name in ("torque", "measured_torque")
    )
    assert asked > 20 and given == pytest.approx(asked, rel=0.1)
    assert "exists already" in stride("replay", log, "--csv", log, status=2).stderr


@pytest.mark.parametrize(
    ("mishap", "fault", "within_s"),
    [
        ("frozen_imu", "frozen_imu", 0.11),
        ("stale_sensors", "stale_sensors", 0.04),
        ("motor_fault", "motor_fault", 0.005),
        ("overheated", "overheated", 0.005),
        ("crash", "none", 0.06),
    ],
)
def test_each_mishap_is_damped_in_simulated_time(mishap, fault, within_s):
    result = ask("rehearse", "x2-robust", *SHORT, "--fault", mishap, "--fault-at=2")
    assert result["fault"] == fault and result["reaction_s"] <= within_s and not result["walks"]


def test_a_policy_that_thrashes_in_the_air_is_damped():
    # The shipped policies keep stepping gently when they are lifted.
    wild = ROOT / "tests/fixtures/format-1/g1-joystick.policy"
    result = ask("rehearse", wild, *SHORT, "--fault=lifted", "--fault-at=2")
    assert result["fault"] == "thrashing" and result["reaction_s"] <= 3


@pytest.mark.parametrize(
    "trial",
    [
        ["g1-joystick", "--push=1.5"],
        ["x2-robust", "--push=1.5"],
        ["x2-robust", "--friction=0.2"],
        ["jvrc1-footsteps", "--mode=uneven"],
    ],
)
def test_the_hardest_trials_raise_no_false_alarm_and_keep_to_the_torque_limits(trial):
    result = ask("rehearse", *trial, "--episodes=4")
    assert result["fault"] == "none" and result["upright"] == 1 and result["peak_torque_share"] <= 1.001


def test_the_rehearsed_robot_walks_with_shuffled_joints_and_delay_and_its_log_replays(tmp_path):
    log = tmp_path / "flight.log"
    result = ask(
        "rehearse",
        "x2-robust",
        "--shuffle-joints",
        "--delay-ms=14",
        "--episodes=8",
        "--seconds=8",
        "--record",
        log,
    )
    assert result["walks"] and result["fault"] == "none" and result["step_latency_us"]["p99"] > 0
    replay = ask("replay", log, "x2-robust")
    assert replay["steps"] == result["local_steps"] and replay["largest_difference_rad"] < 1e-5


def test_the_rehearsed_robot_stands_when_commands_stop():
    assert ask("rehearse", "x2-robust", "--stop-commands-at=8", "--seconds=13", "--episodes=3")["stands"]
    assert not ask("rehearse", "x2-robust", "--stop-commands-at=13", "--seconds=13", "--episodes=1")["stands"]


def test_a_policy_that_cannot_stand_is_not_armed():
    assert "not trained to stand" in stride("rehearse", "x2-walk", status=2).stderr


def test_the_rehearsed_robot_walks_on_through_loss_and_a_killed_server(start, tmp_path):
    server = start("serve", "x2-robust", "--listen=127.0.0.1:0")
    log = tmp_path / "flight.log"
    options = [
        "--server",
        server.address(),
        "--loss=0.1",
        "--seconds=10",
        "--vx=0.3",
        "--record",
        log,
        "--json",
    ]
    robot = start("rehearse", "x2-robust", *options)
    robot.expect("walking")
    wait_for(lambda: ask("replay", log, "x2-robust")["steps"] > 200)
    server.kill()
    assert robot.wait() == 0
    result = json.loads(robot.output()[robot.output().index("{\n") :])
    assert result["walks"] and result["server_steps"] > 0 and result["covered_steps"] > 0


def test_with_no_cache_a_lost_reply_damps_the_rehearsed_robot():
    result = ask("rehearse", "x2-robust", "--no-cache", "--loss=0.2")
    assert (result["walks"], result["fault"]) == (False, "no_action")

"""The program stride-drive against the simulated G1, over real DDS in a network namespace of its own."""

import json
import subprocess

import pytest
from conftest import BUILD, ROOT, ask, stride

DRIVE = BUILD / "bin/stride-drive"
POLICY = ROOT / "configs/policies/g1-joystick.policy"
REHEARSE = ["rehearse", "g1-joystick", "--driver=unitree-g1", "--vx=0.4"]

pytestmark = [
    pytest.mark.skipif(not DRIVE.exists(), reason="needs CycloneDDS: Debian's cyclonedds-dev and -tools"),
    pytest.mark.skipif(
        subprocess.run(["unshare", "--map-current-user", "--net", "true"], check=False).returncode != 0,
        reason="cannot make a network namespace",
    ),
]


def rehearse(*arguments, log=None):
    """It runs in real time, and a stall of this machine rightly damps the robot. Then it is tried again."""
    for _ in range(3):
        if log:
            log.unlink(missing_ok=True)
        result = ask(*REHEARSE, *arguments, *(["--record", log] if log else []))
        if "missed_deadline" not in json.dumps(result["events"]):
            break
    return result


def states(result):
    return [event.split()[2] for event in result["events"]]


def test_it_releases_the_makers_controller_and_goes_from_hanging_to_walking_to_a_stop(tmp_path):
    result = rehearse("--seconds=6", "--shuffle-joints", log=tmp_path / "flight.log")
    assert result["walks"] and not result["failures"], result
    assert states(result)[1:] == [
        "ramping",
        "holding",
        "running",
        "stopping",
        "ramping",
        "holding",
        "damping",
    ]
    said = "\n".join(result["driver_output"])
    assert "controller 'ai' has the motors" in said and "at 500 Hz" in said and "99th percentile" in said
    replay = ask("replay", tmp_path / "flight.log", "g1-joystick")
    assert replay["steps"] > 300 and replay["largest_difference_rad"] < 1e-5


@pytest.mark.parametrize(
    ("mishap", "fault", "within_s"),
    [
        ("crash", "none", 0.05),
        ("frozen_driver", "none", 0.05),
        ("stale_sensors", "stale_sensors", 0.05),
        ("bad_checksums", "stale_sensors", 0.05),
        ("overheated", "overheated", 0.05),
        ("empty_battery", "battery_empty", 0.1),
        ("other_commander", "operator_stop", 0.05),
    ],
)
def test_each_mishap_in_mid_stride_is_damped_in_the_robots_own_time(mishap, fault, within_s):
    result = rehearse("--seconds=3", "--fault", mishap, "--fault-at=1")
    assert result["fault"] == fault and result["reaction_s"] <= within_s, result


def test_with_the_remote_lost_the_robot_stands():
    # The operator holds the stick to the end.
    result = rehearse("--seconds=4", "--stop-commands-at=4", "--fault=lost_remote", "--fault-at=1")
    assert result["stands"] and result["fault"] == "none", result
    assert any("remote is lost" in line for line in result["driver_output"])


def test_a_policy_for_another_revision_is_refused():
    assert "this G1 is revision 11" in stride(*REHEARSE, "--revision=11", status=2).stderr


def test_a_dry_run_moves_no_motor(tmp_path):
    result = rehearse("--seconds=3", "--driver-flag=--dry-run")
    assert "holding" in states(result) and result["peak_torque_share"] == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--robot=unitree-g1"], "--interface is required"),
        (["--interface=lo"], "--robot must be one of: unitree-g1"),
        (["--robot=unitree-g1", "--interface=lo", "--fast"], "--fast is not an option"),
        (["--robot=unitree-g1", "--interface=wlan9"], "none named 'wlan9'"),
    ],
)
def test_bad_flags_are_refused_and_leave_no_log(tmp_path, flags, cause):
    command = ["unshare", "--map-current-user", "--net", DRIVE, POLICY, *flags]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.returncode == 2 and cause in done.stderr and not any(tmp_path.iterdir())


def test_it_needs_neither_libtorch_nor_mujoco():
    libraries = subprocess.check_output(["ldd", DRIVE], text=True)
    assert "libddsc" in libraries and "torch" not in libraries and "mujoco" not in libraries

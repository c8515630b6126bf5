"""`stride identify` on logs of robots whose motors are hidden from it."""

import mujoco
import pytest
import yaml
from conftest import ask, stride
from hidden_robot import HiddenRobot


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder, robot = tmp_path_factory.mktemp("fit"), HiddenRobot("g1", seed=1)
    chirp, steps = robot.chirp(folder / "chirp.csv", 8, 12), robot.steps(folder / "steps.csv", 3, 12)
    options = ["--robot=g1", "--task=g1-joystick", "--validate", steps, "--out", folder / "out"]
    return robot, ask("identify", chirp, *options), folder


def test_it_finds_what_it_says_it_found_and_predicts_another_motion(fitted):
    robot, result, _ = fitted
    assert result["delay_ms"]["value"] == pytest.approx(1000 * robot.delay_s, abs=2)
    found = [
        (joint, name, fit["value"], robot.truth[joint][name])
        for joint, fits in result["joints"].items()
        for name, fit in fits.items()
        if fit["determined"]
    ]
    for joint, name, value, truth in found:
        assert value == pytest.approx(truth, abs=0.01 if name == "offset_rad" else 0.1 * truth), (joint, name)
    assert {"gain", "friction_nm", "offset_rad"} <= {name for _, name, _, _ in found} and len(found) < 60
    unseen = next(log for log in result["logs"] if not log["fitted"])
    assert unseen["error_after_rad"] < unseen["error_before_rad"] / 3


def test_its_robot_and_ranges_make_a_task(fitted):
    robot, result, folder = fitted
    model = mujoco.MjModel.from_xml_path(str(folder / "out/robot.xml"))
    for joint, fits in result["joints"].items():
        if fits["friction_nm"]["determined"]:
            assert model.joint(joint).frictionloss[0] == pytest.approx(
                robot.truth[joint]["friction_nm"], rel=0.1
            )
    low, high = yaml.safe_load((folder / "out/task.yaml").read_text())["randomization"]["actuation_delay_ms"]
    assert low <= 1000 * robot.delay_s <= high
    stride("check", folder / "out/task.yaml", "--at=100%")
    again = stride("identify", folder / "chirp.csv", "--robot=g1", "--out", folder / "out", status=2)
    assert "exists already" in again.stderr


def test_a_joint_that_never_moves_is_named_as_undetermined(tmp_path):
    log = HiddenRobot("g1", seed=2).log(tmp_path / "still.csv", lambda _: [0], 2.5, 1)
    result = ask("identify", log, "--robot=g1", "--out", tmp_path / "out")
    fits = result["joints"]["left_hip_pitch_joint"]
    assert not any(fits[name]["determined"] for name in ("rotor_inertia_kg_m2", "damping_nm_s_rad"))
    assert not result["delay_ms"]["determined"]


def test_the_chirp_on_a_robot_that_swings_on_its_hoist_gives_its_delay_and_gains(tmp_path):
    stride("rehearse", "x2-robust", "--excite", "--delay-ms=12", "--record", tmp_path / "chirp.log")
    result = ask("identify", tmp_path / "chirp.log", "--robot=x2", "--out", tmp_path / "out")
    assert result["delay_ms"]["value"] == pytest.approx(12, abs=2)
    assert result["joints"]["left_knee_joint"]["gain"]["value"] == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,knee/target_rad\n0,1\n", "log.csv:1: the header needs"),
        ("time_s,J/target_rad\n0,1\n", "position_rad"),
        ("time_s,J/target_rad,J/position_rad\n0,0,0\n20,0,0\n", "log.csv:3: the time moves by 20"),
        ("time_s,J/target_rad,J/position_rad\n0,30,30\n", "log.csv:2: an angle"),
        ("time_s,J/target_rad,J/position_rad\n0,0,0\n0.01,0,0\n", "at least 2 s"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "log.csv").write_text(text.replace("J", "left_knee_joint"))
    said = stride("identify", tmp_path / "log.csv", "--robot=g1", "--out", tmp_path / "out", status=2).stderr
    assert cause in said and not (tmp_path / "out").exists()

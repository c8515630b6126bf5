"""Policies on a maker's own model."""

import shutil

import pytest
from conftest import ROOT, SHARED, ask, needs_shared, stride

OLD = ROOT / "tests/fixtures/format-1"
SHORT = ["--episodes=1", "--seconds=6", "--vx=0.3"]


@needs_shared
def test_a_policy_for_a_rigid_waist_does_not_walk_on_unitrees_g1():
    model = SHARED / "robots/g1_29dof/g1_29dof.xml"
    result = ask("eval", OLD / "g1-joystick.policy", "--model", model, *SHORT, "--quick")
    assert not result["walks"] and result["gait"] in ("falling", "shaking")
    assert (
        "waist_roll_joint (300, 3)" in result["notes"][0] and "left_elbow_joint (50, 2)" in result["notes"][0]
    )
    assert result["weight_n"] == pytest.approx(35.11 * 9.81, abs=0.1) and len(result["joint_power_w"]) == 29
    own = ask("eval", OLD / "g1-joystick.policy", *SHORT, "--quick")
    assert own["walks"] and "--model g1" in own["notes"][0]


@needs_shared
@pytest.mark.parametrize("model", ["g1_12dof.xml", "g1_12dof.urdf"])
def test_a_missing_mesh_is_named_and_does_not_stop_it(model):
    result = ask(
        "eval", OLD / "g1-joystick.policy", "--model", SHARED / "robots/g1" / model, *SHORT, "--quick"
    )
    assert result["walks"] and "left_knee_link" in result["notes"][0]


@needs_shared
def test_footsteps_are_walked_on_feet_that_are_meshes():
    model = SHARED / "robots/jvrc1/xml/scene.xml"
    result = ask("eval", "jvrc1-footsteps", "--model", model, "--mode=forward", "--episodes=1", "--quick")
    assert result["success"] == 1 and result["mean_ground_force_n"] == pytest.approx(62.4 * 9.81, rel=0.02)


def test_stated_gains_hold_the_joints_that_the_policy_does_not_know():
    def peak_nm(*options):
        result = ask("eval", OLD / "x2.policy", "--model=x2", *SHORT, "--quick", *options)
        return result["peak_torque_nm"]["left_elbow_joint"]

    assert peak_nm("--hold=*elbow*=0.01,0") < 0.01 < peak_nm()
    assert "none of" in stride("eval", OLD / "x2.policy", "--model=x2", "--hold=knee=1,1", status=2).stderr
    assert "KP,KD" in stride("eval", OLD / "x2.policy", "--model=x2", "--hold=waist", status=2).stderr


def test_every_command_takes_the_model_as_it_is(tmp_path, tiny_run, video_tools):
    heavy = tmp_path / "heavy.xml"
    load = '<body name="load" pos="0.3 0 0"><joint name="sway"/><geom size="0.1" mass="60"/></body>'
    heavy.write_text((ROOT / "configs/robots/x2.xml").read_text().replace("<freejoint/>", load))
    rehearsed = ask("rehearse", "x2-robust", "--model", heavy, *SHORT)
    assert not rehearsed["walks"] and "sway" in rehearsed["notes"][0]
    run = shutil.copytree(tiny_run, tmp_path / "run")
    assert "upright" in stride("release", run, "--policy=x2-robust", "--model", heavy, status=1).stderr
    film = ["--video", tmp_path / "a.gif", "--seconds=0.1", "--width=64"]
    assert "sway" in stride("play", "x2-robust", "--model", heavy, *film, env=video_tools).stderr
    said = stride("eval", "x2-robust", "--model", ROOT / "docs/examples/biped.urdf", status=2).stderr
    assert "biped.urdf" in said and "left_knee_joint" in said

"""An exported policy, run by a loop that shares no code and no model file with Stride."""

import csv

import mujoco
import numpy as np
import onnx
import pytest
from conftest import ROOT, SHARED, TINY, needs_shared, stride
from onnx_robot import Exported, makers_g1, numbers, walk

# The foot of AgiBot's own MJCF has twelve contact points; Stride trains on four.
MAKERS_FOOT = [
    *[
        (x, side * y, -0.068)
        for x, y in [(-0.05, 0.05), (-0.065, 0.025), (0.11, 0.05), (-0.02, 0.06), (0.07, 0.06)]
        for side in (1, -1)
    ],
    (0.139, 0, -0.066),
    (0.128, 0, -0.02),
]


def makers_x2():
    """From AgiBot's figures, with the time step, joints and feet of its MJCF."""
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep = 0.001
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    for row in csv.DictReader((SHARED / "robots/x2.csv").open()):
        body = spec.body(row["parent"]).add_body(name=row["link"], pos=numbers(row["origin_m"]))
        body.explicitinertial = True
        body.mass, body.ipos = float(row["mass_kg"]), numbers(row["com_m"])
        body.inertia, body.iquat = numbers(row["principal_inertia_kgm2"]), numbers(row["principal_axes_wxyz"])
        if row["joint"] == "free":
            body.add_freejoint()
            continue
        joint = body.add_joint(name=row["joint"], axis=numbers(row["axis"]), range=numbers(row["range_rad"]))
        joint.armature, joint.frictionloss = 0.03, 0.3
        joint.actfrcrange = [-float(row["torque_nm"]), float(row["torque_nm"])]
        for point in MAKERS_FOOT if "ankle_roll" in row["link"] else []:
            body.add_geom(size=[0.005, 0, 0], pos=point)
    return spec.compile()


@needs_shared
@pytest.mark.parametrize("policy", ["x2-walk", "x2-robust"])
def test_the_onnx_file_alone_walks_the_makers_x2(tmp_path, policy):
    stride("export", policy, "--onnx", tmp_path / "policy.onnx")
    onnx.checker.check_model(tmp_path / "policy.onnx", full_check=True)
    exported, model = Exported(tmp_path / "policy.onnx"), makers_x2()
    walks = [walk(model, exported, [speed, 0, 0], seconds=12) for speed in (0.1, 0.3, 0.5)]
    assert all(each.upright and each.yaw_rate_error < 0.05 and each.single_support > 0.5 for each in walks)
    assert min(each.lowest_m for each in walks) > 0.5
    assert np.mean([each.speed_error for each in walks]) < 0.05


@needs_shared
@pytest.mark.parametrize(
    "command", [[0.1, 0, 0], [1, 0, 0], [-0.4, 0, 0], [0, 0.3, 0], [0.3, 0, 0.5], [0, 0, 0]], ids=str
)
def test_the_onnx_file_alone_steers_the_makers_g1(tmp_path, command):
    stride("export", "g1-joystick", "--onnx", tmp_path / "policy.onnx")
    exported, model = Exported(tmp_path / "policy.onnx"), makers_g1(SHARED / "robots/g1_29dof/g1_29dof.xml")
    result = walk(model, exported, command, seconds=12)
    assert result.upright and result.speed_error <= 0.07 and result.lowest_m > 0.5
    assert result.single_support > 0.5 if any(command) else result.single_support == 0
    assert result.yaw_rate_error <= 0.035


def test_a_joint_name_that_would_split_in_the_metadata_is_refused(tmp_path):
    for name in ("x2.yaml", "x2.xml"):
        text = (ROOT / "configs/robots" / name).read_text().replace('"left_knee_joint"', "left_knee_joint")
        (tmp_path / name).write_text(text.replace("left_knee_joint", '"knee, left"'))
    stride("train", *TINY, f"--set=robot={tmp_path / 'x2.yaml'}", "--steps=1", "--out", tmp_path / "run")
    said = stride("export", tmp_path / "run", "--onnx", tmp_path / "policy.onnx", status=2).stderr
    assert "knee, left" in said and not (tmp_path / "policy.onnx").exists()

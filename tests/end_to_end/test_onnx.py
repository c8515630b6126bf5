"""An exported policy, run by a loop that shares no code and no model file with Stride."""

import csv

import mujoco
import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import SHARED, needs_shared, stride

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


def numbers(text, separator=None):
    return np.array([float(part) for part in text.split(separator)])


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


def makers_g1():
    """Unitree's MJCF without its meshes. Its soles are spheres."""
    spec = mujoco.MjSpec.from_file(str(SHARED / "robots/g1/g1_12dof.xml"))
    for part in [*(geom for geom in spec.geoms if geom.meshname), *spec.meshes]:
        spec.delete(part)
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    return spec.compile()


def walk(model, session, command, seconds=12, height=0.665):
    """Returns the mean velocity in the base's frame and the share of time on one foot."""
    meta = session.get_modelmeta().custom_metadata_map
    get = {key: numbers(text, ",") for key, text in meta.items() if "names" not in key and "sha" not in key}
    joints = [model.joint(name) for name in meta["joint_names"].split(",")]
    q, dq = [joint.qposadr[0] for joint in joints], [joint.dofadr[0] for joint in joints]
    rest, dt = get["default_joint_pos"], get["control_dt"][0]
    data = mujoco.MjData(model)
    data.qpos[q] = rest
    data.qpos[2] = height
    base, span, decay = get["gait_period"]
    action, phase, history, velocities, supports = np.zeros(len(q)), 0.0, [], [], []
    for _ in range(round(seconds / dt)):
        mujoco.mj_kinematics(model, data)
        rotation = data.body("pelvis").xmat.reshape(3, 3).copy()
        parts = {
            "base_ang_vel": data.qvel[3:6],
            "projected_gravity": -rotation[2],
            "command": command,
            "joint_pos": data.qpos[q] - rest,
            "joint_vel": data.qvel[dq],
            "actions": action,
            "gait_phase": [np.sin(2 * np.pi * phase), np.cos(2 * np.pi * phase)],
        }
        frame = np.concatenate([parts[name] for name in meta["observation_names"].split(",")])
        frame *= get["observation_scales"]
        history = [*history[1:], frame] if history else [frame] * int(meta["history_length"])
        action = session.run(["actions"], {"obs": np.float32(history).reshape(1, -1)})[0][0]
        action = action.clip(-get["action_clip"], get["action_clip"])
        target = rest + get["action_scale"] * action
        for _ in range(round(dt / model.opt.timestep)):
            error = target - data.qpos[q]
            data.qfrc_applied[dq] = get["joint_stiffness"] * error - get["joint_damping"] * data.qvel[dq]
            mujoco.mj_step(model, data)
        phase += dt / (base + span * np.exp(-np.hypot(*command[:2]) / decay))
        assert data.qpos[2] > 0.5, "it fell"
        velocities.append([*(rotation.T @ data.qvel[:3])[:2], data.qvel[5]])
        supports.append(len(set(model.geom_bodyid[data.contact.geom2])) == 1)
    return np.mean(velocities[100:], axis=0), np.mean(supports[100:])


@needs_shared
@pytest.mark.parametrize("policy", ["x2-walk", "x2-robust"])
def test_the_onnx_file_alone_walks_the_makers_x2(tmp_path, policy):
    stride("export", policy, "--onnx", tmp_path / "policy.onnx")
    onnx.checker.check_model(tmp_path / "policy.onnx", full_check=True)
    session, model = onnxruntime.InferenceSession(tmp_path / "policy.onnx"), makers_x2()
    errors = []
    for speed in (0.1, 0.3, 0.5):
        velocity, single_support = walk(model, session, [speed, 0, 0])
        errors.append(np.linalg.norm(velocity[:2] - [speed, 0]))
        assert abs(velocity[2]) < 0.05 and single_support > 0.5
    assert np.mean(errors) < 0.05


@needs_shared
def test_the_onnx_file_alone_steers_the_makers_g1(tmp_path):
    stride("export", "g1-joystick", "--onnx", tmp_path / "policy.onnx")
    session, model = onnxruntime.InferenceSession(tmp_path / "policy.onnx"), makers_g1()
    for command in ([0.1, 0, 0], [1, 0, 0], [-0.4, 0, 0], [0, 0.3, 0], [0.3, 0, 0.5], [0, 0, 0]):
        velocity, single_support = walk(model, session, command, height=0.785)
        assert velocity[:2] == pytest.approx(command[:2], abs=0.07)
        assert velocity[2] == pytest.approx(command[2], abs=0.1)
        assert single_support > 0.5 if any(command) else single_support == 0

"""Runs an exported policy on a maker's model, with a loop and measures that share no code with Stride."""

from pathlib import Path
from types import SimpleNamespace

import mujoco
import numpy as np
import onnxruntime


def numbers(text, separator=None):
    return np.array([float(part) for part in text.split(separator)])


def makers_g1(file, friction=0.6, payload_kg=0):
    """Unitree's MJCF on a floor, without any meshes that are not beside it. Its soles are spheres."""
    spec = mujoco.MjSpec.from_file(str(file))
    folder = Path(file).parent / spec.meshdir
    absent = {mesh.name for mesh in spec.meshes if not (folder / mesh.file).exists()}
    for geom in [geom for geom in spec.geoms if geom.meshname in absent]:
        spec.delete(geom)
    for name in absent:
        spec.delete(spec.mesh(name))
    spec.body("pelvis").mass += payload_kg
    floor = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], priority=1)
    floor.friction[0] = friction
    return spec.compile()


class Exported:
    def __init__(self, file):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(file, options)
        self.text = self.session.get_modelmeta().custom_metadata_map

    def __getitem__(self, key):
        return self.text[key].split(",") if "names" in key else numbers(self.text[key], ",")

    def targets(self, data, command, q, dq):
        """Yields the joints' targets for the state in `data`, once for each control step."""
        rest, scales, clip = self["default_joint_pos"], self["observation_scales"], self["action_clip"]
        base, span, decay = self["gait_period"]
        advance = self["control_dt"][0] / (base + span * np.exp(-np.hypot(*command[:2]) / decay))
        names, frames = self["observation_names"], int(self["history_length"][0])
        scale, low, high = self["action_scale"], self["joint_target_min"], self["joint_target_max"]
        action, phase, history = np.zeros(len(q)), 0.0, []
        while True:
            parts = {
                "base_ang_vel": data.qvel[3:6],
                "projected_gravity": -rotation(data)[2],
                "command": command,
                "joint_pos": data.qpos[q] - rest,
                "joint_vel": data.qvel[dq],
                "actions": action,
                "gait_phase": [np.sin(2 * np.pi * phase), np.cos(2 * np.pi * phase)],
            }
            frame = scales * np.concatenate([parts[name] for name in names])
            history = [*history[1:], frame] if history else [frame] * frames
            action = self.session.run(["actions"], {"obs": np.float32(history).reshape(1, -1)})[0][0]
            action = action.clip(-clip, clip)
            yield (rest + scale * action).clip(low, high)
            phase += advance


def hold_frozen_joints(model, exported):
    """By springs and dampers, as their drives do. A model may lack some."""
    present = {model.joint(j).name for j in range(model.njnt)}
    columns = (exported[f"frozen_joint_{key}"] for key in ("names", "pos", "stiffness", "damping"))
    for name, pose, kp, kd in zip(*columns, strict=True):
        if name in present:
            joint = model.joint(name)
            joint.stiffness, joint.damping, model.qpos_spring[joint.qposadr] = kp, kd, pose


def rotation(data):
    matrix = np.empty(9)
    mujoco.mju_quat2Mat(matrix, data.qpos[3:7])
    return matrix.reshape(3, 3)


def walk(model, exported, command, seconds=20, seed=0, push_m_s=0, delay_steps=0):
    """One episode of the walk test. Its first 2 s are not scored, and the delay is in control steps."""
    joints = [model.joint(name) for name in exported["joint_names"]]
    q, dq = (np.concatenate([getattr(joint, at) for joint in joints]) for at in ("qposadr", "dofadr"))
    kp, kd, limits = (exported[f"joint_{key}"] for key in ("stiffness", "damping", "torque_limit"))
    rest, dt = exported["default_joint_pos"], exported["control_dt"][0]
    hold_frozen_joints(model, exported)
    feet = [model.body(f"{side}_ankle_roll_link").id for side in ("left", "right")]
    soles = np.isin(model.geom_bodyid, feet) & (model.geom_type == mujoco.mjtGeom.mjGEOM_SPHERE)
    data, random = mujoco.MjData(model), np.random.default_rng(seed)
    data.qpos[7:] = model.qpos_spring[7:]
    data.qpos[q] = rest + random.uniform(-0.02, 0.02, len(q))
    data.qvel[:6] = random.uniform(-0.05, 0.05, 6)
    mujoco.mj_kinematics(model, data)
    data.qpos[2] -= min(data.geom_xpos[soles, 2] - model.geom_size[soles, 0])
    height = lowest_m = data.qpos[2]
    pending, rows = [rest] * delay_steps, []
    for step, newest in zip(range(round(seconds / dt)), exported.targets(data, command, q, dq), strict=False):
        target, *pending = [*pending, newest]
        if push_m_s and step and step % round(4 / dt) == 0:
            data.qvel[:2] = random.uniform(-push_m_s, push_m_s, 2)
        work_j = 0
        for _ in range(round(dt / model.opt.timestep)):
            speeds = data.qvel[dq]
            torques = data.qfrc_applied[dq] = (kp * (target - data.qpos[q]) - kd * speeds).clip(
                -limits, limits
            )
            work_j += np.abs(torques * speeds).sum() * model.opt.timestep
            mujoco.mj_step(model, data)
        axes, lowest_m = rotation(data), min(lowest_m, data.qpos[2])
        grounded = model.geom_bodyid[data.contact.geom2[model.geom_bodyid[data.contact.geom1] == 0]]
        if data.qpos[2] < height / 2 or axes[2, 2] < 0.5 or set(grounded) - set(feet):
            return SimpleNamespace(upright=False)
        planar = complex(*data.qvel[:2]) * np.exp(-1j * np.arctan2(axes[1, 0], axes[0, 0]))
        rows.append([planar.real, planar.imag, axes[2] @ data.qvel[3:6], work_j, len(set(grounded)) == 1])
    *velocity, yaw_rate, work_j, single_support = np.mean(rows[round(2 / dt) :], axis=0)
    return SimpleNamespace(
        upright=True,
        lowest_m=lowest_m,
        speed_error=np.linalg.norm(np.subtract(velocity, command[:2])),
        yaw_rate_error=abs(yaw_rate - command[2]),
        single_support=single_support,
        power_w=work_j / dt,
        weight_times_speed_w=model.body_mass.sum() * 9.81 * np.linalg.norm(velocity),
    )

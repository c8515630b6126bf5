"""A clamped robot with motors that Stride is not told of, simulated finely by MuJoCo alone."""

import mujoco
import numpy as np
import yaml
from conftest import ROOT

STEP_S, CONTROL_S, QUANTUM_RAD, NOISE_RAD = 0.00025, 0.004, 2 * np.pi / 2**14, 2e-4


class HiddenRobot:
    def __init__(self, name, seed):
        robot = yaml.safe_load((ROOT / f"configs/robots/{name}.yaml").read_text())
        self.joints = robot["joints"] + robot["frozen_joints"]
        self.random = random = np.random.default_rng(seed)
        self.delay_s = random.uniform(0.003, 0.02)
        spec = mujoco.MjSpec.from_file(str(ROOT / f"configs/robots/{name}.xml"))
        spec.delete(spec.joints[0])
        spec.option.timestep = STEP_S
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
        self.truth = {}
        for joint in self.joints:
            own = spec.joint(joint["name"])
            truth = self.truth[joint["name"]] = {
                "rotor_inertia_kg_m2": own.armature * random.uniform(0.6, 2.5),
                "damping_nm_s_rad": random.uniform(0.02, 0.6),
                "friction_nm": own.frictionloss * random.uniform(0.5, 3),
                "gain": random.uniform(0.8, 1.2),
                "offset_rad": random.uniform(-0.03, 0.03),
            }
            own.armature, own.frictionloss = truth["rotor_inertia_kg_m2"], truth["friction_nm"]
            kp, kd = truth["gain"] * joint["kp"], truth["gain"] * joint["kd"]
            motor = spec.add_actuator(target=joint["name"], trntype=mujoco.mjtTrn.mjTRN_JOINT)
            motor.set_to_position(kp=kp, kv=kd)
        self.model = spec.compile()
        for name, truth in self.truth.items():
            self.model.joint(name).damping = truth["damping_nm_s_rad"]

    def log(self, path, offsets, seconds, logged):
        """Writes a CSV in which the first `logged` joints follow `offsets(time_s)` about their pose."""
        names = [joint["name"] for joint in self.joints]
        rest = np.array([joint.get("rest_rad", joint.get("position_rad", 0)) for joint in self.joints], float)
        bias = np.array([self.truth[name]["offset_rad"] for name in names])
        at = np.concatenate([self.model.joint(name).qposadr for name in names])
        data = mujoco.MjData(self.model)
        data.qpos[at] = data.ctrl = rest + bias
        substeps = round(CONTROL_S / STEP_S)
        periods, late = divmod(round(self.delay_s / STEP_S), substeps)
        sent, rows = [rest] * (periods + 1), []
        for time_s in np.arange(0, seconds, CONTROL_S):
            sent.append(rest + np.pad(offsets(time_s), (0, len(names) - logged)))
            angles = data.qpos[at] - bias + self.random.normal(0, NOISE_RAD, len(names))
            rows.append([time_s, *sent[-1][:logged], *np.round(angles[:logged] / QUANTUM_RAD) * QUANTUM_RAD])
            for steps, target in ((late, sent[-2 - periods]), (substeps - late, sent[-1 - periods])):
                data.ctrl = target + bias
                if steps:
                    mujoco.mj_step(self.model, data, steps)
        columns = [f"{name}/{kind}_rad" for kind in ("target", "position") for name in names[:logged]]
        np.savetxt(path, rows, "%.6f", ",", header=",".join(["time_s", *columns]), comments="")
        return path

    def chirp(self, path, seconds, logged):
        rates = self.random.uniform(0.7, 1, logged) * 2 * np.pi * 0.3
        growth = np.log(8 / 0.3) / seconds

        def offsets(time_s):
            speeds = rates * np.exp(growth * time_s)
            return np.minimum(0.15, 2.5 / speeds) * np.sin((speeds - rates) / growth)

        return self.log(path, offsets, seconds, logged)

    def steps(self, path, seconds, logged):
        levels = self.random.uniform(-0.08, 0.08, (int(seconds / 0.3) + 1, logged))
        return self.log(path, lambda time_s: levels[int(time_s / 0.3)], seconds, logged)

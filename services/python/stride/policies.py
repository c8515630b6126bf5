import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._settings import as_settings

type Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Trajectory:
    """One test episode, up to its end or a fall. Each array has a row for each control step."""

    time_s: Floats
    position_world_m: Floats
    orientation_wxyz: Floats
    velocity_yaw_m_s: Floats
    angular_velocity_rad_s: Floats
    # Of the driven joints, in the policy's order.
    joint_positions_rad: Floats
    joint_velocities_rad_s: Floats
    joint_targets_rad: Floats
    joint_torques_nm: Floats
    # Left, then right.
    foot_heights_m: Floats
    foot_forces_n: Floats
    # The episode's command, and what the test measured.
    measures: dict[str, Any]


class Policy:
    """A policy file, a run folder's final policy, or a shipped task's."""

    def __init__(self, name: str | os.PathLike[str]) -> None:
        self._core = _core.Policy(os.fspath(name))
        self.description: dict[str, Any] = json.loads(self._core.describe())
        self.interface: dict[str, Any] = json.loads(self._core.interface())
        self.joint_names: list[str] = [joint["name"] for joint in self.interface["joints"]]
        self.dt: float = self.interface["control_dt_s"]

    def __call__(self, observations: ArrayLike) -> Floats:
        """The mean action for an observation of its task's `VectorEnv`, or for each of many."""
        given = np.ascontiguousarray(observations, np.float32)
        actions = self._core.infer(given.reshape(-1, given.shape[-1]))
        return actions.reshape(*given.shape[:-1], len(self.joint_names))

    def evaluate(
        self,
        conditions: Mapping[str, object] | None = None,
        *,
        seed: int = 0,
        episodes: int = 40,
        seconds: float = 20,
        trials: bool = False,
        batched: bool = False,
        model: str | os.PathLike[str] = "",
    ) -> dict[str, Any]:
        """What `stride eval --quick --json` prints. `conditions` have the keys of a trial's."""
        test = _core.Test(
            as_settings(conditions or {}), seed, episodes, seconds, trials, batched, os.fspath(model)
        )
        result: dict[str, Any] = json.loads(self._core.evaluate(test))
        return result

    def trajectories(
        self,
        conditions: Mapping[str, object] | None = None,
        *,
        seed: int = 0,
        episodes: int = 40,
        seconds: float = 20,
        batched: bool = False,
        model: str | os.PathLike[str] = "",
    ) -> list[Trajectory]:
        """The very episodes that `evaluate` measures with the same arguments."""
        test = _core.Test(
            as_settings(conditions or {}), seed, episodes, seconds, False, batched, os.fspath(model)
        )
        return [
            Trajectory(**arrays | {"time_s": arrays["time_s"][:, 0]}, measures=json.loads(measures))
            for arrays, measures in self._core.trajectories(test)
        ]


class Runner:
    """Turns one robot's readings into joint targets, as the robot library does.

    It is for your own simulator. It has none of the library's safety rules.
    """

    def __init__(self, policy: Policy) -> None:
        self._core = _core.Runner(policy._core)

    def reset(self) -> None:
        """Forgets the history, and restarts the gait clock."""
        self._core.reset()

    def step(
        self,
        orientation_wxyz: ArrayLike,
        angular_velocity_rad_s: ArrayLike,
        joint_positions_rad: ArrayLike,
        joint_velocities_rad_s: ArrayLike,
        command: ArrayLike,
        linear_velocity_m_s: ArrayLike = (),
    ) -> NDArray[np.float64]:
        """Call it every `Policy.dt`. Velocities are in the base's frame."""
        given = (
            orientation_wxyz,
            angular_velocity_rad_s,
            joint_positions_rad,
            joint_velocities_rad_s,
            command,
            linear_velocity_m_s,
        )
        return np.array(self._core.step(*(np.asarray(values, float).ravel().tolist() for values in given)))

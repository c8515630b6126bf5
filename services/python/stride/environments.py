import json
import os
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._settings import as_settings

type Floats = NDArray[np.float32]
type Flags = NDArray[np.bool_]


class VectorEnv(gymnasium.vector.VectorEnv[Floats, ArrayLike, NDArray[Any]]):
    """A task's training environments, with its rewards, randomisation and curricula.

    `task` is a shipped name or a YAML file, and `settings` change its keys as `--set` does. Every
    array that a call returns is new, and the simulator writes straight into it. An episode that
    ends is reset in the same step.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP, "render_modes": []}

    def __init__(
        self,
        task: str | os.PathLike[str],
        num_envs: int | None = None,
        *,
        settings: Mapping[str, object] | None = None,
        threads: int | None = None,
    ) -> None:
        cores = _core.usable_cores() if threads is None else threads
        self._core = _core.Environments(os.fspath(task), as_settings(settings or {}), num_envs, cores)
        facts = json.loads(self._core.describe())
        interface = facts["interface"]
        self.num_envs = facts["count"]
        self.dt: float = interface["control_dt_s"]
        self.max_episode_steps: int = facts["episode_steps"]
        self.joint_names: list[str] = [joint["name"] for joint in interface["joints"]]
        self.reward_names: list[str] = facts["reward_names"]
        self.last_levels: dict[str, int] = facts["last_stages"]

        self._finals = {
            "final_obs": self._core.final_policy_rows(),
            "final_critic_obs": self._core.final_critic_rows(),
        }
        self.single_observation_space = Box(-np.inf, np.inf, self._finals["final_obs"].shape[1:])
        self.single_critic_space = Box(-np.inf, np.inf, self._finals["final_critic_obs"].shape[1:])
        self.single_action_space = Box(
            -interface["action_clip"], interface["action_clip"], (len(self.joint_names),)
        )
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everywhere = np.ones(self.num_envs, np.bool_)
        self._everywhere.flags.writeable = False
        self._first_seed: int | None = facts["seed"]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """The first seed is the task's unless one is given. `options` may have a `reset_mask`."""
        chosen = (options or {}).get("reset_mask")
        if self._first_seed is not None and chosen is not None:
            raise gymnasium.error.ResetNeeded("the first reset must be of every environment")
        seed = self._first_seed if seed is None else seed
        super().reset(seed=seed)
        key = int(self.np_random.integers(2**63)) if seed is None else seed
        observations, critic = self._core.reset(key, None if chosen is None else np.asarray(chosen, np.bool_))
        self._first_seed = None
        return observations, {"critic_obs": critic, "_critic_obs": self._everywhere}

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """A fall terminates an episode. A time-out, or a step that diverged, truncates it."""
        if self._first_seed is not None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        given = np.ascontiguousarray(actions, np.float32)
        if given.shape != self.action_space.shape:
            raise ValueError(f"the actions' shape must be {self.action_space.shape}, but is {given.shape}")
        observations, critic, rewards, terms, fell, timed_out, diverged = self._core.step(given)
        truncated = timed_out | diverged
        info: dict[str, Any] = {}
        for key, values in (("critic_obs", critic), ("reward_terms", terms), ("diverged", diverged)):
            info[key], info[f"_{key}"] = values, self._everywhere
        ended = fell | truncated
        if (rows := ended.nonzero()[0]).size:
            for key, kept in self._finals.items():
                info[key], info[f"_{key}"] = np.full(self.num_envs, None, object), ended
                for row, values in zip(rows, kept[rows], strict=True):
                    info[key][row] = values
            info["final_info"], info["_final_info"] = {}, ended
        return observations, rewards, fell, truncated, info

    @property
    def levels(self) -> dict[str, int]:
        """Each curriculum's stage. They move as they do in `stride train`, until they are set."""
        return self._core.stages()

    def set_levels(self, levels: Mapping[str, int]) -> None:
        """Holds these curricula at these stages, each from 0 to its entry in `last_levels`."""
        for name, stage in levels.items():
            self._core.set_stage(name, stage)

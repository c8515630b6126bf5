"""The Python module."""

import subprocess
import sys
import threading

import gymnasium
import mujoco
import numpy as np
import onnx
import pytest
from conftest import BUILD, ROOT, ask
from conftest import stride as command
from gymnasium.wrappers import vector as wrappers

import stride

BRIEF = {"episode.length_s": 0.4}


def rollout(env, steps, seed=3):
    random = np.random.default_rng(0)
    return [env.reset(seed=seed)] + [
        env.step(random.normal(0, 1, env.action_space.shape)) for _ in range(steps)
    ]


@pytest.mark.parametrize("task", ["x2-walk", "g1-passive", "g1-rough", "jvrc1-footsteps"])
def test_every_kind_of_task_keeps_gymnasiums_vector_contract(task):
    env = stride.VectorEnv(task, 19)
    assert isinstance(env, gymnasium.vector.VectorEnv) and env.observation_space.shape[0] == 19
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(env.action_space.sample())
    (first, info), *steps = rollout(env, 100)
    assert first in env.observation_space and info["critic_obs"][0] in env.single_critic_space
    for observations, rewards, terminated, truncated, info in steps:
        assert (
            observations in env.observation_space
            and rewards.shape == terminated.shape == truncated.shape == (19,)
        )
        assert terminated.dtype == truncated.dtype == bool and all(
            f"_{key}" in info for key in info if key[0] != "_"
        )
        ended = terminated | truncated
        assert np.array_equal(info.get("_final_obs", np.zeros(19)), ended)
        assert all(row in env.single_observation_space for row in info.get("final_obs", ended)[ended])
    assert any(step[2].any() for step in steps)
    env.close()


def test_gymnasiums_own_wrappers_work_on_it():
    env = stride.VectorEnv("x2-walk", 4, settings=BRIEF)
    env = wrappers.DictInfoToList(wrappers.ClipAction(wrappers.NormalizeReward(env)))
    finals = [
        info["final_obs"] for *_, infos in rollout(env, 45)[1:] for info in infos if "final_obs" in info
    ]
    assert len(finals) >= 8 and finals[0].shape == env.single_observation_space.shape


def test_a_seed_fixes_everything_whatever_the_threads_and_no_array_is_written_twice():
    one, three, wide = (
        stride.VectorEnv("x2-walk", n, threads=t, settings=BRIEF) for n, t in [(40, 1), (40, 3), (64, 2)]
    )
    expected = [step[0] for step in rollout(one, 30)]
    assert np.array_equal(expected, [step[0] for step in rollout(three, 30)])
    assert np.array_equal(expected, [step[0] for step in rollout(one, 30)])
    assert np.array_equal(expected[0], wide.reset(seed=3)[0][:40])
    assert not np.array_equal(expected[0], one.reset()[0]) and not np.array_equal(expected[0], expected[1])
    before = one.step(np.zeros((40, 12)))[0]
    after, _ = one.reset(options={"reset_mask": np.arange(40) == 17})
    assert list(np.flatnonzero((before != after).any(1))) == [17]


def test_a_time_out_gives_the_observation_that_would_have_come_next():
    short, long = (stride.VectorEnv("x2-walk", 16, settings={"episode.length_s": s}) for s in (0.2, 3600))
    running = np.ones(16, bool)
    for cut, whole in zip(rollout(short, 10)[1:], rollout(long, 10)[1:], strict=True):
        for row in np.flatnonzero(cut[3] & running):
            assert np.array_equal(cut[4]["final_obs"][row], whole[0][row])
            assert np.array_equal(cut[4]["final_critic_obs"][row], whole[4]["critic_obs"][row])
            assert not np.array_equal(cut[0][row], whole[0][row])
        running &= ~cut[3]
    assert not running.any()


def test_terms_add_up_and_curricula_move_until_they_are_set():
    ramp = {"from": {"reward.terms.alive.weight": 0}, "stages": 4, "over_steps": [0, 64]}
    env = stride.VectorEnv("x2-walk", 8, settings={"curricula.ramp": ramp, "reward.clip_at_zero": False})
    steps = rollout(env, 10)[1:]
    alive = env.reward_names.index("alive")
    # Its full weight is 0.5, at a scale of 5 and for 20 ms.
    assert [step[4]["reward_terms"][0, alive] for step in steps[::2]] == pytest.approx(
        [0, 0.0125, 0.025, 0.0375, 0.05]
    )
    assert all(step[4]["reward_terms"].sum(1) == pytest.approx(step[1], abs=1e-4) for step in steps)
    env.set_levels({"ramp": 1})
    assert rollout(env, 3)[-1][4]["reward_terms"][0, alive] == pytest.approx(0.0125)
    assert env.levels == {"push": 0, "ramp": 1} and env.last_levels == {"push": 4, "ramp": 4}


def test_bad_input_is_a_value_error_and_a_nan_action_spoils_only_its_own_episode():
    env = stride.VectorEnv("x2-walk", 2)
    env.reset()
    for call, cause in [
        (lambda: stride.VectorEnv("x2-wlak"), "x2-walk"),
        (lambda: stride.VectorEnv("x2-walk", 0), "num_envs"),
        (lambda: stride.VectorEnv("x2-walk", settings={"ppo.clipp": 1}), "valid choices"),
        (lambda: env.step(np.zeros((3, 12))), "shape"),
        (lambda: env.set_levels({"push": 9}), "0 to 4"),
        (lambda: stride.Policy("x2-walk")(np.zeros(5)), "141"),
        (lambda: stride.Policy("x2-walk").evaluate({"fricton": 1}), "friction"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    observations, rewards, _, truncated, info = env.step([[np.nan] * 12, [0] * 12])
    assert list(info["diverged"]) == list(truncated) == [True, False]
    assert np.isfinite(observations).all() and np.isfinite(info["final_obs"][0]).all() and rewards[0] == 0


def test_the_interpreter_runs_on_during_a_step():
    env, spins = stride.VectorEnv("x2-walk", 256, threads=1, settings={"physics.engine": "mujoco"}), []
    env.reset()
    actions, interval = np.zeros((256, 12), np.float32), sys.getswitchinterval()
    # This thread then keeps the interpreter's lock, unless a call lets go of it.
    sys.setswitchinterval(1000)
    try:
        go = threading.Event()
        other = threading.Thread(target=lambda: (go.wait(), spins.append(1)))
        other.start()
        go.set()
        for _ in range(20):
            env._core.step(actions)
        assert spins
    finally:
        sys.setswitchinterval(interval)


def test_a_shipped_policy_walks_in_its_environment_and_is_measured_as_the_command_does():
    policy, env = stride.Policy("x2-walk"), stride.VectorEnv("x2-walk", 16)
    observations, _ = env.reset()
    for _ in range(250):
        observations, _, fell, _, _ = env.step(policy(observations))
        assert not fell.any()
    test = {"conditions": {"vx_m_s": 0.4, "friction": 0.5}, "episodes": 2, "seconds": 6}
    result = policy.evaluate(**test)
    assert result == ask(
        "eval", "x2-walk", "--vx=0.4", "--friction=0.5", "--episodes=2", "--seconds=6", "--quick"
    )
    episodes = policy.trajectories(**test)
    assert (
        len(episodes) == 2
        and episodes[0].joint_torques_nm.shape == (300, 12)
        and episodes[0].time_s[-1] == pytest.approx(6)
    )
    assert (
        np.hypot(*episodes[0].position_world_m[-1, :2]) == pytest.approx(2.4, abs=0.3)
        and episodes[0].measures["upright"]
    )
    assert episodes[0].foot_forces_n[100:].sum(1).mean() == pytest.approx(result["weight_n"], rel=0.05)


def test_a_runner_walks_the_robot_in_a_users_own_simulator():
    policy = stride.Policy("x2-walk")
    spec = mujoco.MjSpec.from_file(str(ROOT / "configs/robots/x2.xml"))
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], contype=-1, conaffinity=-1)
    model = spec.compile()
    data, runner = mujoco.MjData(model), stride.Runner(policy)
    joints = policy.interface["joints"] + policy.interface["frozen_joints"]
    angles, speeds = (
        [getattr(model.joint(joint["name"]), place)[0] for joint in joints] for place in ("qposadr", "dofadr")
    )
    targets, kp, kd = (np.array([joint[key] for joint in joints], float) for key in ("rest_rad", "kp", "kd"))
    data.qpos[2], data.qpos[angles] = 0.68, targets
    for tick in range(2500):
        if tick % 10 == 0:
            targets[:12] = runner.step(
                data.qpos[3:7], data.qvel[3:6], data.qpos[angles[:12]], data.qvel[speeds[:12]], [0.4, 0, 0]
            )
        data.qfrc_applied[speeds] = kp * (targets - data.qpos[angles]) - kd * data.qvel[speeds]
        mujoco.mj_step(model, data)
    assert np.hypot(*data.qpos[:2]) == pytest.approx(2, abs=0.4) and data.qpos[2] > 0.5


def test_a_network_that_was_trained_from_python_is_adopted_with_its_task(tmp_path):
    command("export", "x2-walk", "--onnx", tmp_path / "net.onnx")
    network = onnx.load(tmp_path / "net.onnx")
    del network.metadata_props[:]
    onnx.save(network, tmp_path / "net.onnx")
    adopt = ["adopt", tmp_path / "net.onnx", "--task=x2-walk", "--out", tmp_path / "net.policy"]
    assert "takes 141" in command(*adopt, "--set=observation.history=2", status=2).stderr
    command(*adopt)
    observations, _ = stride.VectorEnv("x2-walk", 4).reset()
    assert stride.Policy(tmp_path / "net.policy")(observations) == pytest.approx(
        stride.Policy("x2-walk")(observations), abs=1e-4
    )


def test_the_module_links_neither_libtorch_nor_grpc():
    libraries = subprocess.check_output(["ldd", *(BUILD / "python/stride").glob("_core*.so")], text=True)
    assert "libmujoco" in libraries and not any(
        f"lib{name}" in libraries for name in ("torch", "c10", "grpc", "dnnl")
    )

import csv
import os
import pty
import shutil
import signal
import subprocess

import pytest
from conftest import STRIDE, TINY, ask, contents, stride, updates_logged, wait_for, weights


def test_weights_depend_on_the_seed_and_on_nothing_else(tmp_path):
    def train(name, *options, steps=100_000):
        stride("train", "--out", tmp_path / name, "--steps", steps, *options)
        return weights(tmp_path / name)

    expected = train("one", "--actors=1", "--threads=1")
    assert train("three", "--actors=3", "--threads=3", "--set=rollout.shard_size=7") == expected
    assert train("resumed", steps=30_000) != expected
    assert train("resumed", "--resume") == expected
    assert train("other", "--seed=2") != expected


@pytest.mark.parametrize("lag", [0, 1])
def test_ctrl_c_saves_and_resuming_repeats_the_undisturbed_run(tmp_path, start, lag):
    task = [
        *TINY,
        f"--set=rollout.lag={lag}",
        "--set=steps=100000",
        "--set=episode.length_s=0.5",
        "--set=curricula=null",
        "--set=evaluation={start_steps: 0, every_steps: 5000, delay_updates: 20}",
        "--set=curricula.push={from: {randomization.push.speed_m_s: 0.1}, raise_above: {alive: 0.5}}",
    ]
    stride("train", *task, "--out", tmp_path / "whole")
    run = tmp_path / "cut"
    training = start("train", *task, "--out", run)
    wait_for(lambda: updates_logged(run) > 45)
    training.send_signal(signal.SIGINT)
    assert training.wait() == 0 and "--resume" in training.output()
    assert 0 < ask("inspect", run)["steps"] < 100_000
    stride("train", "--out", run, "--resume")

    whole, cut = ask("inspect", tmp_path / "whole"), ask("inspect", run)
    assert whole["curricula"]["push"]["stage"] > 0
    assert {**cut, "elapsed_s": 0} == {**whole, "elapsed_s": 0}
    rows = list(csv.DictReader((run / "metrics.csv").open()))
    assert [int(row["update"]) for row in rows] == list(range(1, cut["updates"] + 1))
    assert float(rows[-1]["reward/alive"]) > 0


def test_the_default_task_learns_to_walk(tmp_path):
    done = stride("train", "--steps=1200000", cwd=tmp_path)
    assert "The robot walks" in done.stdout and "Next:" in done.stdout
    assert "steps/s" in done.stderr and "\r" not in done.stderr and "settled" not in done.stderr
    run = tmp_path / "runs/x2-walk"
    assert ask("inspect", run)["seconds_to_walk"] > 0
    assert ask("eval", run, "--quick")["upright"] >= 0.95


def test_the_published_task_runs(tmp_path):
    stride("train", "x2-published", "--set=rollout.environments=32", "--steps=3000", "--out", tmp_path)
    state = ask("inspect", tmp_path)
    assert (state["updates"], state["diverged_steps"], state["skipped_updates"]) == (3, 0, 0)


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    subprocess.run([STRIDE, "train", *TINY, "--steps=2000", "--out", tmp_path], stderr=terminal, check=True)
    shown = os.read(screen, 1 << 16).decode()
    assert all(part in shown for part in ["[=", "steps/s", "left", "episode", "tracking", "push"])


def test_bad_input_is_named_and_touches_no_run(tmp_path, tiny_run):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    before = contents(run)
    for arguments, cause in [
        (["--out", run], "--resume"),
        (["--out", run, "--resume", "--set=ppo.clip=0.01"], "cannot change"),
        (["x2-published", "--out", run, "--resume"], "x2-walk"),
        (["--out", run / "policies"], "holds files"),
        (["--out", tmp_path / "new", "--set=ppo.clipp=1"], "valid choices"),
        (["--out", tmp_path / "new", "--resume"], "not a run"),
        (["--out", tmp_path / "new", "--steps=nan"], "valid values"),
        (["--out", tmp_path / "new", "--from", run], "networks.actor"),
        (["--out", tmp_path / "new", "--device=cuda"], "STRIDE_CUDA"),
        (["x2-wlak", "--out", tmp_path / "new"], "x2-walk"),
    ]:
        assert cause in stride("train", *arguments, status=2).stderr
    assert contents(run) == before and not (tmp_path / "new").exists()


def test_a_truncated_checkpoint_is_named_and_the_one_before_it_used(tmp_path, tiny_run):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    checkpoints = sorted((run / "checkpoints").iterdir())
    assert len(checkpoints) == 3
    os.truncate(checkpoints[-1], 1000)
    said = stride("train", "--out", run, "--resume", "--steps=5120").stderr
    assert checkpoints[-1].name in said and "truncated" in said
    assert weights(run) == weights(tiny_run)

    for checkpoint in checkpoints:
        os.truncate(checkpoint, 1000)
    before = contents(run)
    assert "truncated" in stride("train", "--out", run, "--resume", status=2).stderr
    assert contents(run) == before


def test_a_run_folder_needs_nothing_outside_itself(tmp_path, tiny_run):
    moved = shutil.copytree(tiny_run, tmp_path / "搬 走")
    stride("train", moved / "task.yaml", "--steps=5120", "--out", tmp_path / "again")
    assert weights(tmp_path / "again") == weights(moved)
    assert not any(str(tiny_run).encode() in data for data in contents(moved).values())


def test_diverging_environments_are_counted_and_training_goes_on(tmp_path):
    said = stride("train", *TINY, "--set=reward.terms.dof_acc.weight=-1", "--steps=5000", "--out", tmp_path)
    assert "dof_acc in environment" in said.stderr
    assert ask("inspect", tmp_path)["diverged_steps"] > 0


def test_starting_from_a_policy_keeps_its_skill(tmp_path):
    stride("train", "--from=x2-walk", "--steps=80000", "--out", tmp_path)
    assert ask("eval", tmp_path, "--episodes=4", "--quick")["upright"] == 1


def test_each_test_condition_has_an_effect():
    def measure(*options):
        return ask("eval", "x2-walk", "--episodes=2", "--quick", *options)

    plain = measure()
    assert plain["walks"] and measure() == plain
    for option in ["--push=5", "--punch=3000", "--friction=0.01", "--payload=80", "--delay-ms=200"]:
        assert measure(option)["upright"] < 1, option


def test_bench_reports_the_whole_and_its_parts():
    result = ask("bench", "--seconds=1")
    assert result["steps_per_second"] > 0 and result["limited_by"] in ("actors", "learner")
    assert len(result["microseconds_per_step"]) == 6 and min(result["microseconds_per_step"].values()) > 0

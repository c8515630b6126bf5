import csv
import os

import pytest
from conftest import ask, stride, weights

pytestmark = pytest.mark.skipif("STRIDE_CUDA" not in os.environ, reason="needs a GPU, and STRIDE_CUDA=1")


def train(run, steps, *options):
    stride("train", "--device=cuda", "--actors=2", f"--steps={steps}", "--out", run, *options)
    return run


def first_update(run):
    with (run / "metrics.csv").open() as file:
        row = next(csv.DictReader(file))
    return [float(row[key]) for key in ("policy_loss", "value_loss", "kl", "action_std")]


@pytest.mark.parametrize("setting", ["ppo.mirror=tied", "ppo.mirror=augment", "networks.activation=relu"])
@pytest.mark.parametrize("threads", [1, 2])
def test_an_update_on_the_gpu_is_the_cpus(tmp_path, setting, threads):
    options = [f"--set={setting}", f"--threads={threads}", "--precision=float32"]
    stride("train", "--actors=2", "--steps=1", "--out", tmp_path / "cpu", *options)
    on_gpu = first_update(train(tmp_path / "gpu", 1, *options))
    assert on_gpu == pytest.approx(first_update(tmp_path / "cpu"), rel=0.01)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_gpu_learns_to_walk_and_resumes_to_the_same_weights(tmp_path, precision):
    whole = train(tmp_path / "whole", 800_000, f"--precision={precision}")
    assert ask("inspect", whole)["walks"]
    train(tmp_path / "parts", 100_000, f"--precision={precision}")
    stride("train", "--resume", "--actors=3", "--steps=800000", "--out", tmp_path / "parts")
    assert weights(tmp_path / "parts") == weights(whole)


def test_a_run_moves_between_the_cpu_and_the_gpu(tmp_path):
    run = train(tmp_path / "run", 100_000, "--from=x2-walk")
    moved = stride("train", "--resume", "--device=cpu", "--actors=2", "--steps=150000", "--out", run)
    assert "no longer reproducible" in moved.stderr
    assert ask("eval", run, "--quick", "--episodes=4")["upright"] == 1

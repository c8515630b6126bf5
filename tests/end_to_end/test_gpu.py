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
    return [float(row[key]) for key in ("policy_loss", "value_loss", "kl", "learning_rate", "action_std")]


@pytest.mark.parametrize(
    "setting",
    [
        "ppo.mirror=tied",
        "ppo.mirror=augment",
        "ppo={mirror: none, clip_value: true, minibatches: 7}",
        "ppo.adaptation.rule=per_minibatch",
        "networks={activation: relu, tanh_output: true}",
    ],
)
def test_an_update_on_the_gpu_is_the_cpus(tmp_path, setting):
    option = f"--set={setting}"
    stride("train", "--actors=2", "--steps=1", "--out", tmp_path / "cpu", option, "--precision=float32")
    for precision, tolerance in [("float32", 0.01), ("bfloat16", 0.05)]:
        on_gpu = first_update(train(tmp_path / precision, 1, option, f"--precision={precision}"))
        assert on_gpu == pytest.approx(first_update(tmp_path / "cpu"), rel=tolerance)


def test_threads_do_not_change_the_gpus_weights(tmp_path):
    one, four = (train(tmp_path / str(threads), 10_000, f"--threads={threads}") for threads in (1, 4))
    assert weights(one) == weights(four)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_gpu_learns_to_walk_and_resumes_to_the_same_weights(tmp_path, precision):
    whole = train(tmp_path / "whole", 800_000, f"--precision={precision}")
    assert ask("inspect", whole)["walks"]
    train(tmp_path / "parts", 100_000, f"--precision={precision}")
    stride("train", "--resume", "--actors=3", "--steps=800000", "--out", tmp_path / "parts")
    assert weights(tmp_path / "parts") == weights(whole)


def test_a_run_moves_between_the_cpu_and_the_gpu(tmp_path):
    run = train(tmp_path / "run", 100_000, "--from=x2-walk", "--precision=float32")
    moved = stride("train", "--resume", "--device=cpu", "--actors=2", "--steps=150000", "--out", run)
    assert "no longer reproducible" in moved.stderr
    assert ask("eval", run, "--quick", "--episodes=4")["upright"] == 1

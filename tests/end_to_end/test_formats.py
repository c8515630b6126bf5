"""Files of each format version, which every later release must open. Never make them again."""

import csv
import importlib
import shutil

import numpy as np
from conftest import ROOT, ask, stride, weights

FIXTURES = ROOT / "tests/fixtures/format-1"


def test_a_policy_file_opens_and_walks(tmp_path):
    result = ask("eval", FIXTURES / "x2.policy", "--episodes=2", "--quick")
    assert result["walks"] and result["origin"]["task"] == "x2-walk"
    stride("export", FIXTURES / "x2.policy", "--onnx", tmp_path / "x2.onnx")


def test_a_checkpoint_opens_whole_and_training_goes_on_from_it(tmp_path):
    shutil.copytree(FIXTURES / "checkpoints", tmp_path / "checkpoints")
    state = ask("inspect", tmp_path)
    assert (state["steps"], state["curricula"]["push"]["stages"]) == (1280, 4)
    assert state["weights_sha256"] == "d91cca1fbc23b5c9a88ad5127680e69b37fd4831a7bf6a3098f06836e1dc6eb2"
    stride("train", "--out", tmp_path, "--resume", "--steps=2560")
    assert ask("inspect", tmp_path)["updates"] == 20


def test_a_run_resumes_with_its_optimiser_curricula_metrics_and_releases(tmp_path, api):
    old, run = FIXTURES / "run", tmp_path / "run"
    shutil.copytree(old, run)
    assert weights(run) == "083f0da4bc1443dbe850fa4b7d8a508d10afae182d6f28809bf7125310a594dc"
    stride("train", "--out", run, "--resume", "--steps=1536")

    def saved(folder, update):
        data = (folder / f"checkpoints/{update:010}.checkpoint").read_bytes()
        state = importlib.import_module("stride.v1.checkpoint_pb2").Checkpoint.FromString(data[52:])
        layers = state.plans[-1].weights.network.layers
        return state.ppo.actor.steps, np.concatenate([layer.weights for layer in layers])

    # Ten updates were stored, and two were added.
    (steps_before, before), (steps_after, after) = saved(old, 10), saved(run, 12)
    assert steps_after == 1.2 * steps_before
    assert np.corrcoef(before, after)[0, 1] > 0.9
    assert ask("inspect", run)["curricula"]["speed"]["stage"] == 6
    stored, resumed = (list(csv.DictReader((folder / "metrics.csv").open())) for folder in (old, run))
    assert (len(resumed), resumed[:10]) == (12, stored)
    assert "5772828c71a6" in stride("release", run, "--list").stdout
    released = next((run / "releases").glob("*.policy"))
    assert ask("eval", released, "--episodes=1", "--quick")["origin"]["task"] == "x2-walk"


def test_a_flight_log_replays_and_becomes_a_table(tmp_path):
    log, policy = FIXTURES / "flight.log", FIXTURES / "g1-joystick.policy"
    replay = ask("replay", log, policy, "--csv", tmp_path / "flight.csv")
    assert replay["same_policy"] and replay["largest_difference_rad"] < 1e-5 and not replay["cut_short"]
    rows = [row for row in csv.DictReader((tmp_path / "flight.csv").open()) if row["policy_step"]]
    assert len(rows) == replay["steps"] > 100 and 0 < float(rows[-1]["left_knee_joint/position_rad"]) < 1.5


def test_files_of_format_2_open_whole(tmp_path):
    old, run = FIXTURES.with_name("format-2"), tmp_path / "run"
    shutil.copytree(old / "checkpoints", run / "checkpoints")
    assert weights(run) == "17f4e2f2e6a36718b19cc0ef02a95cfe934d15071abef5e4091b6d3306466bff"
    stride("train", "--out", run, "--resume", "--steps=2560")
    state = ask("inspect", run)
    assert (state["updates"], state["diverged_steps"]) == (20, 0)
    policy = ask("inspect", old / "x2.policy")
    assert policy["format_version"] == 2 and policy["verdict"]["passes"] and len(policy["held_joints"]) == 19
    assert ask("eval", old / "x2.policy", "--episodes=2", "--quick")["walks"]
    replay = ask("replay", old / "flight.log", old / "x2.policy")
    assert replay["same_policy"] and replay["largest_difference_rad"] < 1e-5 and not replay["cut_short"]
    assert replay["steps"] == 10

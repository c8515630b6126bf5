"""Files of format version 1, which every later release must open. Never make them again."""

import shutil

from conftest import ROOT, ask, stride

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

import pytest
from conftest import ROOT, ask, stride

POLICY = "jvrc1-footsteps"
PLAN = ROOT / "docs/examples/stairs.csv"
MODES = {"forward", "backward", "sideways", "standing", "curved", "stairs_up", "stairs_down", "uneven"}


def test_the_shipped_policy_walks_every_mode_but_not_stairs_it_never_saw():
    result = ask("eval", POLICY, "--episodes=1", "--quick")
    assert result["walks"] and set(result["modes"]) >= MODES
    assert all(mode["success"] == 1 and mode["landing_error_m"] < 0.03 for mode in result["modes"].values())
    assert result["mean_ground_force_n"] == pytest.approx(result["weight_n"], rel=0.01)
    assert ask("eval", POLICY, "--episodes=1", "--quick", "--mode=stairs_up", "--rise=0.4")["success"] == 0


def test_a_spreadsheets_plan_is_walked_through_the_robot_library_and_its_log_replays(tmp_path):
    saved, log = tmp_path / "楼 梯.csv", tmp_path / "flight.log"
    text = PLAN.read_text().replace(",", ";").replace(".", ",").replace("\n", "\r\n;;;\r\n")
    saved.write_bytes(text.encode("utf-8-sig"))
    result = ask("rehearse", POLICY, "--plan", saved, "--shuffle-joints", "--record", log)
    assert result["success"] == 1 and result["fault"] == "none"
    assert result["modes"] == ask("rehearse", POLICY, "--plan", PLAN, "--shuffle-joints")["modes"]
    assert ask("replay", log, POLICY)["largest_difference_rad"] < 1e-5


def test_a_goal_is_reached_round_an_obstacle_and_through_a_server():
    assert ask("rehearse", POLICY, "--goal", "-2,1,1.57", "--obstacle", "-1,0.5,0.3")["success"] == 1
    queried = ask("rehearse", POLICY, "--goal=0.6,0,0", "--query")
    assert queried["success"] == 1 and queried["server_steps"] > 0


def test_a_cancelled_climb_ends_standing():
    result = ask("rehearse", POLICY, "--mode=stairs_up", "--stop-commands-at=5", "--episodes=2")
    assert result["stands"] and result["success"] == 0


@pytest.mark.parametrize("command", ["play", "rehearse"])
def test_what_cannot_be_walked_is_refused(tmp_path, command):
    (tmp_path / "far.csv").write_text("x,y,z,heading\n0.3,-0.1,0,0\n\n1.3,0.1,0,0\n")
    for arguments, cause in [
        ([POLICY, "--plan", tmp_path / "far.csv"], "far.csv:4: the left foot cannot reach"),
        ([POLICY, "--goal=2,0,0", "--obstacle=2,0,0.5"], "goal is within"),
        ([POLICY, "--goal=2,0"], "X,Y,HEADING"),
        ([POLICY, "--mode=stairs"], "stairs_up"),
        ([POLICY, "--vx=0.3"], "no velocity command"),
        (["x2-robust", "--goal=1,0,0"], "follows footsteps"),
    ]:
        assert cause in stride(command, *arguments, status=2).stderr


def test_the_published_task_trains_with_fixed_noise(tmp_path):
    small = ["--set=rollout={environments: 4, steps: 100}", "--set=ppo.minibatches=6"]
    stride("train", "jvrc1-published", *small, "--steps=1200", "--out", tmp_path)
    state = ask("inspect", tmp_path)
    assert (state["updates"], state["diverged_steps"], state["skipped_updates"]) == (3, 0, 0)
    assert ",0.223," in (tmp_path / "metrics.csv").read_text().splitlines()[-1]

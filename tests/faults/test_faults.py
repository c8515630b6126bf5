"""Real processes, treated badly. STRIDE_FAULTS sets how many faults the first test makes."""

import os
import random
import resource
import shutil
import signal
import socket
import subprocess

import grpc
import pytest
from conftest import TINY, ask, free_port, stride, updates_logged, wait_for, weights

FAULTS = int(os.environ.get("STRIDE_FAULTS", 12))
TASK = [
    *TINY,
    "--set=checkpoints.every_updates=7",
    "--set=episode.length_s=1",
    "--set=curricula.push={from: {randomization.push.speed_m_s: 0.1}, raise_above: {alive: 0.5}}",
]


def test_killed_frozen_and_added_actors_and_a_killed_learner_change_nothing(tmp_path, start):
    chance = random.Random(1)
    run, address = tmp_path / "run", f"127.0.0.1:{free_port()}"

    def actor():
        return start(
            "actor", "--learner", address, "--token", run / "token", "--threads", chance.choice([1, 2])
        )

    def learner():
        return start("learner", *TASK, "--steps=1e12", "--out", run, "--listen", address)

    awake, frozen = [actor(), actor()], []
    training = learner()
    for fault in range(1, FAULTS + 1):
        goal = updates_logged(run) + chance.randint(1, 10)
        wait_for(lambda goal=goal: updates_logged(run) >= goal)
        kind = "learner" if fault % min(FAULTS // 2, 20) == 3 else chance.choice(["kill", "freeze", "add"])
        if kind == "learner":
            training.kill()
            training.wait()
            training = learner()
        elif kind == "kill":
            awake.pop(chance.randrange(len(awake))).kill()
        elif kind == "freeze":
            frozen.append(awake.pop(chance.randrange(len(awake))))
            frozen[-1].send_signal(signal.SIGSTOP)
        if len(frozen) > 2:
            awake.append(frozen.pop(0))
            awake[-1].send_signal(signal.SIGCONT)
        if len(awake) > 4:
            awake.pop(0).kill()
        if kind == "add" or not awake:
            awake.append(actor())
    goal = updates_logged(run) + 10
    wait_for(lambda: updates_logged(run) >= goal)
    training.terminate()
    assert training.wait() == 0

    state = ask("inspect", run)
    assert state["updates"] >= goal and state["reproducible"]
    stride("train", *TASK, "--steps", state["steps"], "--out", tmp_path / "calm")
    assert state["weights_sha256"] == weights(tmp_path / "calm")


def test_actors_leave_when_training_is_complete_and_a_restart_trains_no_further(tmp_path, start):
    command = ["learner", *TINY, "--steps=2000", "--out", tmp_path / "run", "--listen=127.0.0.1:0"]
    learner = start(*command)
    actor = start("actor", "--learner", learner.address(), "--token", tmp_path / "run/token")
    assert (learner.wait(), actor.wait()) == (0, 0)
    before = weights(tmp_path / "run")
    stride(*command)
    assert weights(tmp_path / "run") == before


def test_two_learners_share_neither_a_folder_nor_a_port(tmp_path, start):
    address = start("learner", *TINY, "--out", tmp_path / "a", "--listen=127.0.0.1:0").address()
    same_folder = stride("learner", *TINY, "--out", tmp_path / "a", "--listen=127.0.0.1:0", status=2)
    assert "another learner" in same_folder.stderr
    assert "port is taken" in stride("learner", "--out", tmp_path / "b", "--listen", address, status=2).stderr


def test_an_actor_needs_the_token_and_the_same_build(api, tmp_path, tiny_run, start):
    address = start("learner", *TINY, "--out", tmp_path / "run", "--listen=127.0.0.1:0").address()
    assert (tmp_path / "run/token").stat().st_mode & 0o077 == 0
    assert "token" in stride("actor", "--learner", address, status=2).stderr
    assert "token" in stride("actor", "--learner", address, "--token", tiny_run / "token", status=2).stderr

    stub = api.RolloutServiceStub(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))
    hello = api.WorkRequest(hello={"name": "old", "build": "0.0.1+abc", "threads": 1})
    token = [("stride-token", (tmp_path / "run/token").read_text().strip())]
    with pytest.raises(grpc.RpcError, match="build is '0.0.1"):
        next(stub.Work(iter([hello]), metadata=token))


def test_nothing_leaves_loopback_without_certificates(tmp_path):
    for command in [["learner", "--out", tmp_path / "run"], ["serve", "x2-walk"]]:
        assert "mutual TLS" in stride(*command, "--listen=0.0.0.0:0", status=2).stderr
    assert not (tmp_path / "run").exists()


def test_too_few_shards_for_the_fleet_is_pointed_out(tmp_path, start):
    learner = start("learner", *TINY, "--steps=1e12", "--out", tmp_path / "run", "--listen=127.0.0.1:0")
    start("actor", "--learner", learner.address(), "--token", tmp_path / "run/token", "--threads=9")
    learner.expect("4 shards are too few for 9 actor threads: raise rollout.environments")


def test_a_checkpoint_that_cannot_be_written_loses_no_earlier_one(tmp_path, tiny_run):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    before = sorted((run / "checkpoints").iterdir())

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    said = stride("train", "--out", run, "--resume", "--steps=9000", status=1, preexec_fn=no_room).stderr
    assert "cannot checkpoint" in said
    assert sorted((run / "checkpoints").iterdir()) == before and weights(run) == weights(tiny_run)


def test_pruning_spares_released_policies(tmp_path, tiny_run):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    sha256 = stride("release", run, "--force").stdout.split()[-1]
    stride("train", "--out", run, "--resume", "--steps=20000")
    assert len(list((run / "checkpoints").iterdir())) == 3
    assert (
        ask("eval", run / f"releases/{sha256}.policy", "--episodes=1", "--quick")["origin"]["updates"] == 40
    )


def test_local_actors_are_replaced_and_end_with_their_learner(tmp_path, start):
    training = start("train", *TINY, "--steps=1e12", "--actors=1", "--out", tmp_path / "run")
    port = int(training.address().split(":")[1])

    def child():
        return subprocess.run(
            ["pgrep", "-P", str(training.pid)], capture_output=True, text=True
        ).stdout.strip()

    wait_for(lambda: updates_logged(tmp_path / "run"))
    first = child()
    os.kill(int(first), signal.SIGKILL)
    second = wait_for(lambda: (found := child()) != first and found)
    training.kill()

    def ended():
        state = subprocess.run(["ps", "-o", "stat=", "-p", second], capture_output=True, text=True).stdout
        return state.strip()[:1] in ("", "Z")

    wait_for(ended)
    assert socket.socket().connect_ex(("127.0.0.1", port)) != 0

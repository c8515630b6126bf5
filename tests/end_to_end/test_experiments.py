import csv
import gzip
import http.server
import json
import os
import shutil
import signal
import subprocess
import threading

import pytest
import yaml
from conftest import ROOT, TINY, ask, free_port, stride, updates_logged, wait_for, weights
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SWEEP = """\
seeds: [1, 2]
set:
  steps: {steps}
  rollout: {{environments: 16, steps: 8, shard_size: 4}}
  networks: {{actor: [16], critic: [16]}}
variants:
  plain:
  no alive: {{reward.terms.alive: null}}
"""


def column(run, name):
    return [float(row[name]) for row in csv.DictReader((run / "metrics.csv").open())]


def test_any_number_can_follow_a_schedule_or_stages(tmp_path):
    ramp = "--set=curricula.ramp={from: {reward.terms.alive.weight: 0}, stages: 4, over_steps: [512, 1536]}"
    jump = "--set=curricula.jump={from: {commands.vx_m_s.max: 0.1}, stages: 2, at_steps: [256, 1024]}"
    stride("train", *TINY, ramp, jump, "--steps=2048", "--out", tmp_path)
    assert column(tmp_path, "level/ramp") == [0] * 6 + [0.125] * 2 + [0.25] * 2 + [0.375] * 2 + [0.5] * 4
    assert column(tmp_path, "reward/alive") == pytest.approx([5 * w for w in column(tmp_path, "level/ramp")])
    assert column(tmp_path, "level/jump") == [0.1] * 2 + [0.3] * 6 + [0.5] * 8


def test_a_sweep_survives_interruption_and_a_failed_run(tmp_path, start):
    (tmp_path / "s.yaml").write_text(SWEEP.format(steps=40000))
    out = tmp_path / "out"
    (out / "plain/seed-2").mkdir(parents=True)
    (out / "plain/seed-2/notes.txt").write_text("in the way")
    sweep = start("sweep", tmp_path / "s.yaml", "--out", out, "--jobs=2")
    wait_for(lambda: updates_logged(out / "no alive/seed-1") > 5)
    sweep.send_signal(signal.SIGINT)
    assert sweep.wait() == 0 and "4 runs" in sweep.output() and "2 at a time" in sweep.output()
    assert (out / "plain/seed-1.log").exists() and not (out / "no alive/seed-2/checkpoints").exists()

    done = stride("sweep", tmp_path / "s.yaml", "--out", out, status=1)
    assert "plain, seed 2" in done.stderr and "reward.terms.alive.weight" in done.stdout
    rows = list(csv.DictReader((out / "compare.csv").open()))
    assert [(row["group"], row["seed"]) for row in rows] == [
        ("plain", "1"),
        ("no alive", "1"),
        ("no alive", "2"),
    ]
    stride("train", out / "no alive/seed-1/task.yaml", "--out", tmp_path / "alone")
    assert weights(tmp_path / "alone") == weights(out / "no alive/seed-1")


def test_a_robot_that_falls_at_once_has_no_cost_rather_than_the_lowest(tmp_path):
    for name, setting in {"wild": "randomization.friction=0.5", "terms": "reward.terms.alive=null"}.items():
        wild = "--set=control.action_scale_rad=2", "--set=networks.actor_output_gain=5"
        stride("train", *TINY, *wild, f"--set={setting}", "--steps=128", "--out", tmp_path / name)
    result = ask("eval", tmp_path / "wild", "--quick")
    assert (result["upright"], result["cost_of_transport"], result["mean_power_w"]) == (0, None, None)

    table = stride("compare", tmp_path / "wild", tmp_path / "terms", "--out", tmp_path).stdout
    assert [line.split()[0] for line in table.splitlines() if line.startswith("reward.")] == [
        "reward.terms.alive.weight"
    ]
    rows = list(csv.DictReader((tmp_path / "compare.csv").open()))
    assert [(row["upright"], row["cost_of_transport"]) for row in rows] == [("0", "")] * 2


def test_compare_pools_only_runs_that_differ_in_nothing_but_the_seed(tmp_path):
    runs = tmp_path / "runs"
    for name, options in {
        "a": ["--steps=512"],
        "b": ["--steps=512", "--seed=2"],
        "stopped": ["--steps=256", "--seed=3"],
        "tuned": ["--steps=512", "--seed=4", "--from", runs / "a"],
    }.items():
        stride("train", *TINY, *options, "--out", runs / name)
    shutil.copytree(runs / "a", runs / "copy")
    done = stride("compare", runs, "x2-robust", "--episodes=1", "--out", tmp_path)
    assert "copy is a copy of a" in done.stderr and "0.1 to 0.5 m/s forward, 0 to 0" in done.stdout
    rows = list(csv.DictReader((tmp_path / "compare.csv").open()))
    assert [row["group"] for row in rows] == ["a", "a", "stopped", "tuned", "x2-robust"]
    assert [row["level/push"] for row in rows[:4]] == ["0.1"] * 4
    (upright,) = (line for line in done.stdout.splitlines() if line.startswith("upright"))
    assert upright.count("+-") == 1


def test_a_sweep_runs_on_connected_actors(tmp_path, start):
    (tmp_path / "s.yaml").write_text(SWEEP.format(steps=1000))
    address, out = f"127.0.0.1:{free_port()}", tmp_path / "out"
    start("actor", "--learner", address, "--token", out / "token", "--stay")
    stride("sweep", tmp_path / "s.yaml", "--out", out, "--actors=0", "--listen", address)
    assert ask("inspect", out / "no alive/seed-2")["steps"] == 1024


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("variants:\n  a: {}\n  b: {ppo.clipp: 1}\n", "s.yaml:3"),
        ("seed: [1]\n", "valid choices"),
        ("seeds: [1, 1]\n", "different whole numbers"),
        ("variants: {../up: {}}\n", "folder's name"),
        ("set: {a: &a [*a, *a]}\n", "too large"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_training(tmp_path, text, cause):
    (tmp_path / "s.yaml").write_text(text)
    assert cause in stride("sweep", tmp_path / "s.yaml", "--out", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("sweep", sorted(path.stem for path in (ROOT / "configs/sweeps").iterdir()))
def test_every_shipped_sweep_starts(tmp_path, start, sweep):
    start("sweep", sweep, "--out", tmp_path / "out").expect("watch it at")


def test_tensorboard_reads_a_resumed_run_with_no_step_twice(tmp_path):
    stride("train", *TINY, "--steps=25000", "--out", tmp_path)
    stride("train", "--resume", "--steps=50000", "--out", tmp_path)
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in events.Scalars("reward/alive")] == [128, 10240, 20352, 30464, 40576]
    assert events.Scalars("train/kl")[0].value == pytest.approx(column(tmp_path, "kl")[0], rel=1e-4)


class MockWandb(http.server.BaseHTTPRequestHandler):
    bodies = []

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.bodies.append(json.loads(gzip.decompress(body) if body[:2] == b"\x1f\x8b" else body))
        project = {"name": "legs", "entity": {"name": "me"}}
        bucket = {"id": "1", "name": "run", "displayName": "run", "project": project}
        data = {"viewer": {"entity": "me"}, "upsertBucket": {"bucket": bucket, "inserted": True}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())


def test_wandb_sync_takes_the_tensorboard_logs(tmp_path, tiny_run):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), MockWandb)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    settings = {"WANDB_BASE_URL": f"http://127.0.0.1:{server.server_port}", "WANDB_API_KEY": "0" * 40}
    settings |= {"WANDB_ERROR_REPORTING": "false", "HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run(
        ["wandb", "sync", "--project=legs", run / "tensorboard"],
        env=settings,
        cwd=tmp_path,
        check=True,
        timeout=200,
    )
    server.shutdown()

    sent = [body.get("variables", {}) for body in MockWandb.bodies]
    assert any(each.get("project") == "legs" for each in sent)
    files = [body["files"] for body in MockWandb.bodies if "wandb-history.jsonl" in body.get("files", {})]
    history = [json.loads(line) for each in files for line in each["wandb-history.jsonl"]["content"]]
    first_kl = next(value for row in history for key, value in row.items() if key.endswith("train/kl"))
    assert first_kl == pytest.approx(column(run, "kl")[0], rel=1e-4)
    assert any("wandb-summary.json" in body.get("files", {}) for body in MockWandb.bodies)


def test_check_shows_the_task_at_any_step_and_names_what_does_nothing():
    points = (
        "[{fraction: 0, values: {commands.redraw_s: 1}}, "
        "{fraction: 0.5, values: {commands.redraw_s: 3}}, {fraction: 1}]"
    )
    for moment, redraw_s in {"25%": 2, "3e6": 5.5}.items():
        shown = stride(
            "check", "x2-walk", "--set=steps=4e6", f"--set=curricula.own.points={points}", "--at", moment
        ).stdout
        assert yaml.safe_load(shown)["commands"]["redraw_s"] == redraw_s
    assert (
        "never comes" in stride("check", "x2-walk", "--set=randomization.push.interval_s=30", status=1).stdout
    )


def test_training_says_when_the_robot_settles_into_standing(tmp_path):
    still = (
        "--set=reward.terms={feet_arc: null, contact: null, "
        "feet_planted: {weight: 3}, tracking_mean_lin_vel: null}"
    )
    said = stride(
        "train", still, "--set=evaluation.every_steps=0", "--steps=900000", "--out", tmp_path
    ).stderr
    assert "settled into standing still" in said and "pay most: feet_planted" in said

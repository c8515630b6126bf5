"""No command loses a run, ignores what it was given, or reports a success that was none."""

import re
import shutil
import signal
import subprocess

import pytest
from conftest import BUILD, ROOT, STRIDE, TINY, ask, contents, stride, weights


@pytest.fixture
def run(tmp_path, tiny_run):
    return shutil.copytree(tiny_run, tmp_path / "run")


def test_a_run_whose_checkpoints_were_deleted_is_kept_and_can_be_used(run, start):
    shutil.rmtree(run / "checkpoints")
    before = contents(run)
    assert "checkpoints are gone" in stride("train", *TINY, "--steps=128", "--out", run, status=2).stderr
    assert "--from" in stride("train", "--out", run, "--resume", status=2).stderr
    assert "exists already" in stride("export", run, "--onnx", run / "metrics.csv", status=2).stderr
    assert contents(run) == before
    stride("release", run, "--force")
    assert start("serve", run, "--listen=127.0.0.1:0").address()


def test_resuming_refuses_another_start_and_an_edited_task(run):
    assert "--from" in stride("train", "--out", run, "--resume", "--from=x2-walk", status=2).stderr
    task = run / "task.yaml"
    task.write_text(task.read_text().replace("clip: 0.3", "clip: 0.1"))
    assert "was edited" in stride("train", "--out", run, "--resume", status=2).stderr


def test_a_sweep_does_not_reuse_the_runs_of_a_task_that_was_edited(tmp_path):
    (tmp_path / "s.yaml").write_text("task: my.yaml\nseeds: [1]\nvariants: {plain: }\n")
    for clip, status in [(0.2, 0), (0.1, 1)]:
        (tmp_path / "my.yaml").write_text(f"extend: x2-walk\nsteps: 2048\nppo: {{clip: {clip}}}\n")
        said = stride("sweep", "s.yaml", cwd=tmp_path, status=status).stderr
    assert "another version of its task" in said


def test_starting_from_a_policy_names_each_difference(tmp_path):
    changes = ["--set=control={action_scale_rad: 0.3, rate_hz: 40, pose_rad: {knee: 0.6}}"]
    said = stride("train", "--from=x2-walk", *changes, "--out", tmp_path / "new", status=2).stderr
    assert all(key in said for key in ("action_scale_rad", "rate_hz", "pose_rad"))
    assert "robot" in stride("train", "g1-walk", "--from=x2-walk", "--out", tmp_path / "new", status=2).stderr


def test_a_failure_is_never_exit_zero(tmp_path):
    absurd = "--set=reward.terms.own={weight: 1, expr: log(-1 - time)}"
    assert (
        "every step"
        in stride("train", *TINY, absurd, "--steps=512", "--out", tmp_path / "run", status=1).stderr
    )
    assert "not a run" in stride("release", tmp_path / "typo", "--list", status=2).stderr
    with open("/dev/full", "w") as full:
        assert subprocess.run([STRIDE, "inspect", "x2-walk", "--json"], stdout=full).returncode == 1


def test_ctrl_c_ends_the_report_and_keeps_the_run(tmp_path, start):
    training = start("train", "--from=x2-walk", "--set=steps=10000", "--out", tmp_path / "run")
    training.expect("writing the report")
    training.send_signal(signal.SIGINT)
    assert training.wait() == 0 and "To write its report" in training.output()
    assert not (tmp_path / "run/report.html").exists() and weights(tmp_path / "run")


def test_a_policy_claims_only_the_level_that_its_curricula_reached(tmp_path):
    stalled = "--set=curricula.speed={from: {commands.vx_m_s.max: 0.3}, raise_above: {tracking: 0.99}}"
    stride("train", *TINY, "--set=commands.vx_m_s.max=2.5", stalled, "--steps=512", "--out", tmp_path)
    assert ask("inspect", tmp_path / "policies/final.policy")["trained"]["vx_m_s"][1] == 0.3
    assert (
        max(
            band["commanded_velocity"]["vx_m_s"]
            for band in ask("eval", tmp_path, "--episodes=3", "--quick")["bands"].values()
        )
        <= 0.3
    )


def test_no_library_is_looked_for_in_the_working_folder():
    for program in (STRIDE, *(BUILD / "python/stride").glob("_core*.so")):
        (paths,) = re.findall(
            r"R(?:UN)?PATH.*\[(.*)\]", subprocess.check_output(["readelf", "-d", program], text=True)
        )
        assert all(path.startswith(("/", "$ORIGIN")) for path in paths.split(":"))


@pytest.mark.parametrize(
    "element", ['<include file ="x"/>', "<include\nfile\n=\n'x'/>", '<asset><texture fileup="x"/></asset>']
)
def test_a_model_that_names_another_file_is_refused_however_it_is_spelt(tmp_path, element):
    shutil.copy(ROOT / "configs/robots/x2.yaml", tmp_path)
    (tmp_path / "x2.xml").write_text(
        (ROOT / "configs/robots/x2.xml").read_text().replace("<worldbody>", element + "<worldbody>")
    )
    assert "another file" in stride("check", "x2-walk", f"--set=robot={tmp_path}/x2.yaml", status=2).stderr

"""What the README and the help say to type."""

import os
import re
import shlex
import subprocess
import sys

import pexpect
import pytest
from conftest import ROOT, STRIDE, stride

SHORT = {
    "train": ["--set=steps=20000"],
    "eval": ["--episodes=1", "--quick"],
    "rehearse": ["--episodes=1"],
    "import": ["--no-trials"],
    "play": ["--video=play.gif", "--seconds=0.1", "--width=64"],
}


def commands():
    return re.findall(r"(?m)^  ([a-z-]+) {2,}", stride("--help").stdout)


def test_the_readmes_commands_run_in_short_form(tmp_path, video_tools):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    lines = re.findall(r"(?m)^\./run (?!test|install|package)(.*)", (ROOT / "README.md").read_text())
    assert len(lines) >= 6
    for words in (shlex.split(line, comments=True) for line in lines):
        if words[0] in ("sweep", "serve"):
            stride(*words, "--help")
        else:
            stride(*words, *SHORT.get(words[0], []), cwd=tmp_path, env=video_tools)
    assert (tmp_path / "runs/x2-walk/report.html").exists()


def test_every_command_has_an_example_with_its_own_flags():
    assert len(commands()) > 15
    for command in commands():
        options, example = stride(command, "--help").stdout.split("Example: stride " + command)
        assert all(flag in options for flag in re.findall(r"--[\w-]+", example)), command


def test_help_groups_the_commands_and_shows_no_parser_internals():
    assert re.search(r"(?s)Train:.*  train .*Deploy:.*  serve ", stride("--help").stdout)
    for command in commands():
        text = stride(command, "--help").stdout
        assert not re.search(
            r"\{(true|false)\}|Excludes:|Needs:|REQUIRED|UINT|FLOAT|TEXT|SUBCOMMAND", text
        ), text


def test_the_page_of_keys_is_the_schema():
    made = subprocess.check_output([sys.executable, ROOT / "docs/scripts/task_keys.py"], text=True)
    assert made == (ROOT / "docs/keys.md").read_text() and "| `ppo.gamma` | The discount" in made


def test_links_in_the_manual_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#: ]*)#?([^): ]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [
                    re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
                ], f"{page.name}: {anchor}"


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        ("bash --norc", "source <(stride completion bash)"),
        ("zsh -f", "autoload compinit; compinit -u; source <(stride completion zsh)"),
        ("fish --no-config", "stride completion fish | source"),
    ],
)
def test_tab_completes_commands_names_flags_and_files(tmp_path, shell, setup):
    (tmp_path / "my_task.yaml").touch()
    settings = {"HOME": str(tmp_path), "TERM": "dumb", "PATH": f"{STRIDE.parent}:{os.environ['PATH']}"}
    with pexpect.spawn(shell, cwd=tmp_path, env=settings, dimensions=(24, 500), timeout=120) as terminal:
        terminal.sendline(f"{setup}; echo set''up")
        terminal.expect("setup")
        for typed, whole in {
            "rehe": "rehearse",
            "train x2-ro": "train x2-robust",
            "eval x2-walk --pay": "eval x2-walk --payload",
            "train my_t": "train my_task.yaml",
        }.items():
            # Ctrl-A goes to the line's start, to print it rather than run it.
            terminal.sendline(f"stride {typed}\t\x01echo g''ot ")
            terminal.expect(r"got stride ([^\r]*)\r")
            assert terminal.match[1].decode() == whole


def test_the_manuals_expressions_train_and_its_python_runs(tmp_path):
    reward, inputs = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/expressions.md").read_text())
    (tmp_path / "my.yaml").write_text(reward + inputs)
    stride("check", tmp_path / "my.yaml")
    stride("train", tmp_path / "my.yaml", "--steps=4096", "--out", tmp_path / "run")
    assert "reward/step_length" in (tmp_path / "run/metrics.csv").read_text()
    programs = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text())
    assert len(programs) == 2
    for program in programs:
        exec(program, {})

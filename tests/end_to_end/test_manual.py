"""What the README and the help say to type."""

import re
import shlex
import shutil
import subprocess

import pytest
from conftest import ROOT, STRIDE, stride

SHORT = {
    "train": ["--set=steps=20000"],
    "eval": ["--episodes=1", "--quick"],
    "rehearse": ["--episodes=1"],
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


def test_links_in_the_manual_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#: ]*)#?([^): ]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [title.lower().replace(" ", "-") for title in titles], (
                    f"{page.name}: {anchor}"
                )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("re", "rehearse"), ("train x2-r", "x2-robust"), ("eval x2-walk --pay", "--payload")],
)
def test_bash_completes_commands_names_and_flags(typed, offered):
    script = f"""source <("$0" completion bash); COMP_WORDS=(stride {typed}); COMP_CWORD={len(typed.split())}
        _stride; echo "${{COMPREPLY[@]}}" """
    assert offered in subprocess.check_output([shutil.which("bash"), "-c", script, STRIDE], text=True).split()

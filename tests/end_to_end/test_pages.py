import http.client
import os
import shutil
import subprocess

import pytest
from conftest import TINY, stride, wait_for
from playwright.sync_api import expect, sync_playwright

HOSTILE = "<img src=x onerror=alert(1)>'\"&=1+1 <!--<script>"


@pytest.fixture
def page():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        flags = [
            "--enable-unsafe-swiftshader",
            "--disable-quic",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        tab = browser.new_page()
        expect.set_options(timeout=120_000)
        trouble = []
        tab.on("pageerror", lambda event: trouble.append(event))
        tab.on("dialog", lambda event: trouble.append(event))
        tab.on(
            "request",
            lambda request: request.url.startswith(("file:", "http://127.0.0.1")) or trouble.append(request),
        )
        yield tab
        assert not trouble


def test_the_report_gives_the_verdict_first_and_scrubs(tmp_path, page):
    run = tmp_path / HOSTILE
    stride("train", "--from=x2-walk", "--set=steps=20000", "--out", run)
    page.goto((run / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text(f"{HOSTILE}: Walks")
    for title in ("tracking_lin_vel", "level/push", "ground force, N", "left_knee_joint, N m"):
        expect(page.locator(".u-title").get_by_text(title, exact=True)).to_be_visible()
    expect(page.locator(".cell")).to_have_count(28)
    expect(page.locator(".footfalls")).to_be_visible()

    def picture(frame):
        page.locator("input[type=range]").fill(str(frame))
        expect(page.locator(".clock")).to_have_text(f"{frame / 50:.2f} s")
        return page.locator(".player canvas").first.screenshot()

    assert picture(100) != picture(110)


def test_a_very_long_run_makes_no_larger_a_page(tmp_path, tiny_run, page):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    stride("report", run)
    short = (run / "report.html").stat().st_size
    header, row = (run / "metrics.csv").read_text().splitlines()[:2]
    rest = row.split(",", 2)[2]
    (run / "metrics.csv").write_text(header + "\n" + "".join(f"1,{128 * i},{rest}\n" for i in range(100_000)))
    stride("report", run)
    assert (run / "report.html").stat().st_size < 1.3 * short
    page.goto((run / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("Does not walk: falling")


def test_the_live_page_follows_training(tmp_path, start, page):
    training = start(
        "train", "--set=curricula.push.raise_above.tracking=0.99", "--actors=1", "--out", tmp_path / "run"
    )
    url = training.expect(r"watch it at (\S+)\s")
    page.goto(url)
    expect(page.locator("td").get_by_text(", needs 0.9")).to_be_visible()
    expect(page.locator("table", has_text="threads").locator("tr")).to_have_count(2)
    expect(page.locator(".u-title").first).to_be_visible()
    expect(page.locator(".player")).to_be_visible()

    connection = http.client.HTTPConnection(url.split("/")[2])
    connection.request("GET", "/data", headers={"Host": "another.example:80"})
    assert connection.getresponse().status == 403
    training.terminate()
    expect(page.locator("h1")).to_contain_text("training has ended")


def test_the_comparison_page_and_csv_keep_names_as_text(tmp_path, tiny_run, page):
    other = tmp_path / f"={HOSTILE}"
    stride("train", *TINY, "--set=ppo.clip=0.11", "--steps=2000", "--out", other)
    assert "ppo.clip" in stride("compare", tiny_run, other, "--out", tmp_path).stdout
    assert "\n\"'=<img" in (tmp_path / "compare.csv").read_text()
    page.goto((tmp_path / "compare.html").as_uri())
    expect(page.locator("tr", has_text="ppo.clip")).to_contain_text("0.11")
    expect(page.locator(".u-legend").first).to_contain_text(HOSTILE)


@pytest.mark.parametrize("name", ["a b;'$(x).mp4", "walk.GIF"])
def test_a_video_needs_no_display(tmp_path, video_tools, name):
    stride("play", "x2-walk", "--video", tmp_path / name, "--seconds=0.4", "--width=160", env=video_tools)
    decode = ["ffmpeg", "-v", "error", "-i", tmp_path / name, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    pixels, size = subprocess.check_output(decode, env=video_tools), 160 * 120
    assert len(pixels) == 10 * size and pixels[:size] != pixels[-size:]
    assert "--video" in stride("play", "x2-walk", status=2, env=video_tools).stderr


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_the_window_takes_keys(start):
    display = ":" + start("-displayfd", 1, "-noreset", "-nolisten", "tcp", program=["Xvfb"]).expect(
        r"(?m)^(\d+)$"
    )
    environment = {**os.environ, "DISPLAY": display}
    window = start("play", "x2-robust", "--width=320", env=environment)

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout

    found = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", "Stride") or window.poll())
    xdotool("windowfocus", "--sync", found.strip(), "key", "w", "w", "a", "i", "Escape")
    assert window.wait(120) == 0
    assert "forward 0.5 m/s" in window.output() and "turn 0.2 rad/s" in window.output()

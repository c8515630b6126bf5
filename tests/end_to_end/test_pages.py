import http.client
import os
import re
import shlex
import shutil
import signal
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
        tab = browser.new_context().new_page()
        tab.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        trouble = []
        tab.on("pageerror", lambda event: trouble.append(event))
        tab.on("dialog", lambda event: trouble.append(event))
        tab.on(
            "request",
            lambda request: (
                request.url.startswith(("file:", "blob:", "http://127.0.0.1")) or trouble.append(request)
            ),
        )
        yield tab
        assert not trouble


def plot(page, title):
    return page.locator(".plot", has=page.locator("figcaption b").get_by_text(title, exact=True)).first


def steps_under_pointer(page, figure, share):
    figure.scroll_into_view_if_needed()
    box = figure.locator(".u-over").bounding_box()
    page.mouse.move(box["x"] + share * box["width"] - 1, box["y"] + 30)
    page.mouse.move(box["x"] + share * box["width"], box["y"] + 30)
    value = figure.locator(".u-value").first
    expect(value).to_have_text(re.compile(r"\d"))
    return float(value.inner_text().replace("k", "e3").replace("M", "e6"))


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_the_report_gives_the_verdict_first_and_scrubs(tmp_path, page):
    run = tmp_path / HOSTILE
    stride("train", "--from=x2-walk", "--set=steps=20000", "--out", run)
    page.goto((run / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text(f"{HOSTILE}: Walks")
    expect(page.locator(".cell")).to_have_count(28)
    expect(page.locator(".footfalls")).to_be_visible()

    def picture(frame):
        page.get_by_label("time").fill(str(frame))
        expect(page.locator(".clock")).to_have_text(f"{frame / 50:.2f} s")
        return page.locator(".player canvas").first.screenshot()

    assert picture(100) != picture(110)
    for title in ("Curriculum: push", "Episode length, s", "Ground force, N"):
        expect(plot(page, title)).to_be_visible()
    expect(plot(page, "knee_joint, N m").locator(".u-legend")).to_contain_text(re.compile("left.*right"))
    expect(page.locator("tr", has_text="Duty factor")).to_contain_text(
        re.compile(r"left 0\.\d+, right 0\.\d+")
    )
    _, peak, limit, *_ = page.locator("tr", has_text="left_knee_joint").locator("td").all_inner_texts()
    assert 10 < float(peak) <= float(limit)
    shares = [float(text) for text in page.locator(".shares td:nth-child(2)").all_inner_texts()]
    assert len(shares) > 15 and shares == sorted(shares, key=abs, reverse=True)

    reward = plot(page, "Reward per second")
    assert steps_under_pointer(page, reward, 0.99) == pytest.approx(20480, rel=0.01)
    for change in (page.get_by_label("Smoothing").first.fill, lambda _: reward.get_by_text("log").click()):
        before = reward.locator("canvas").evaluate("canvas => canvas.toDataURL()")
        change("5")
        wait_for(
            lambda before=before: reward.locator("canvas").evaluate("canvas => canvas.toDataURL()") != before
        )
    reward.get_by_text("enlarge").click()
    wait_for(lambda: reward.locator("canvas").bounding_box()["width"] > 1200)
    assert_fits_a_phone(page)


def test_a_run_that_was_cut_short_has_a_report_that_says_so(tiny_run, page):
    page.goto((tiny_run / "report.html").as_uri())
    expect(page.locator("header")).to_contain_text(
        re.compile("the policy after .* steps, from a run of .* of its task's")
    )
    expect(page.locator("section", has_text="Robustness")).to_contain_text("because the policy does not walk")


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


def watch(page, process):
    url = process.expect(r"watch it at (\S+)\s")
    page.goto(url)
    return url


def test_the_live_page_follows_training_and_keeps_its_zoom(tmp_path, start, page):
    gate = "--set=curricula.push.raise_above.tracking=0.99"
    training = start("train", gate, "--set=steps=1e9", "--actors=1", "--out", tmp_path / "run")
    url = watch(page, training)
    expect(page.locator(".pace")).to_have_text(re.compile(r".* of 1000M steps, .* steps/s, .* left"))
    reward = plot(page, "Reward per second")
    expect(reward.locator("canvas")).to_be_in_viewport()
    expect(page.locator("td").get_by_text(", needs 0.9")).to_be_attached()
    expect(page.locator("table", has_text="threads").locator("tr")).to_have_count(2)
    expect(page.locator(".player")).to_be_attached()

    box = reward.locator(".u-over").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30, steps=4)
    page.mouse.up()
    zoomed = steps_under_pointer(page, reward, 0.98)
    for _ in range(2):
        expect(page.locator(".pace")).not_to_have_text(page.locator(".pace").inner_text())
    assert steps_under_pointer(page, reward, 0.98) == pytest.approx(zoomed, rel=0.1)
    reward.locator(".u-over").dblclick()
    wait_for(lambda: steps_under_pointer(page, reward, 0.98) > 1.8 * zoomed)
    assert_fits_a_phone(page)

    connection = http.client.HTTPConnection(url.split("/")[2])
    connection.request("GET", "/events", headers={"Host": "another.example:80"})
    assert connection.getresponse().status == 403
    training.send_signal(signal.SIGINT)
    expect(page.locator("h1")).to_have_text("run: stopped")
    expect(page.locator("h1 ~ p", has_text="--resume")).to_be_visible()
    expect(page.get_by_text("Open the results")).to_have_count(0)


def test_the_live_page_tells_a_lost_request_and_a_crash_from_an_end(tmp_path, start, page):
    training = start("train", *TINY, "--actors=0", "--out", tmp_path / "run")
    page.route("**/events", lambda route: route.abort())
    watch(page, training)
    expect(page.locator(".lost")).to_contain_text("no contact")
    page.unroute("**/events")
    expect(page.locator(".lost")).to_be_hidden()
    expect(page.locator("h1")).to_have_text("run: waiting for actors")
    training.kill()
    expect(page.locator(".lost")).to_be_visible()


def join(start, process):
    """Starts the actor that a process asks for."""
    start("actor", *shlex.split(process.expect(r"add actors with: \S+ actor (.*)\n")))


def open_results(page):
    with page.expect_popup() as opened:
        page.get_by_text("Open the results").click()
    return opened.value


def test_the_live_page_ends_with_the_result_and_its_report(tmp_path, start, page):
    training = start("train", *TINY, "--set=steps=2000", "--actors=0", "--out", tmp_path / "run")
    with page.expect_response("**/events"):
        watch(page, training)
    join(start, training)
    assert training.wait(120) == 0
    expect(page.locator("h1")).to_have_text("run: done")
    expect(page.locator("header", has=page.locator("h1"))).to_contain_text("The final policy does not walk")
    expect(open_results(page).locator("h1")).to_contain_text("Does not walk")


def test_a_sweep_has_one_page_which_ends_with_its_comparison(tmp_path, start, page):
    (tmp_path / "pair.yaml").write_text(
        "task: x2-walk\nseeds: [1, 2]\nvariants: {a: {}, b: {ppo.clip: 0.1}}\n"
    )
    sweep = start("sweep", tmp_path / "pair.yaml", *TINY, "--set=steps=20000", "--out", tmp_path / "out")
    watch(page, sweep)
    expect(page.locator("h1")).to_have_text("pair: done")
    expect(page.get_by_text("4 of 4 runs are done")).to_be_visible()
    results = open_results(page)
    expect(results.locator("tr", has_text="Walks").locator("td")).to_have_text(
        ["Walks", *["0 of 2 walkno, no"] * 2]
    )
    expect(results.locator(".best")).to_have_count(0)

    def tinted_pixels():
        return (
            plot(results, "Reward per second")
            .locator("canvas")
            .evaluate(
                "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data"
                ".filter((red, i, all) => i % 4 == 0 && all[i + 3] && Math.abs(red - all[i + 2]) > 60).length"
            )
        )

    wait_for(tinted_pixels)
    for variant in "ab":
        plot(results, "Reward per second").locator(".u-label").get_by_text(variant, exact=True).click()
    wait_for(lambda: tinted_pixels() == 0)
    assert_fits_a_phone(results)


def test_the_comparison_marks_the_better_value_and_not_that_of_a_robot_that_falls(tmp_path, tiny_run, page):
    stride("compare", "x2-walk", tiny_run, "--episodes=3", "--out", tmp_path)
    page.goto((tmp_path / "compare.html").as_uri())
    for measure in ("Walks", "Mean power, W"):
        expect(page.locator("tr", has_text=measure).locator("td:nth-child(2) .best")).to_be_visible()
    expect(page.locator("td:nth-child(3) .best")).to_have_count(0)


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

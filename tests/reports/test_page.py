import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import reports
import testbed
from reports.page import run as run_page

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]

# The brightest spot in the magnified view, in pixels of the footage from the view's centre.
BRIGHT_SPOT = """canvas => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let x = 0, y = 0, count = 0;
    for (let at = 0; at < data.length / 4; at++) {
        const grey = data[4 * at];
        if (grey < 190 || grey > 240 || grey !== data[4 * at + 2]) continue;
        x += at % width; y += Math.floor(at / width); count++;
    }
    return [x, y].map(sum => (sum / count / width - 0.5) * run.side);
}"""


@pytest.fixture(scope="module")
def browser(require):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium is not installed")
    with sync_playwright() as playwright:
        flags = [f"--disable-{feature}" for feature in QUIET]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Opens a file. The page must raise no error, and ask for nothing but itself."""
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request))

    def open_file(name):
        page.goto(Path(name).absolute().as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield open_file
    page.close()
    assert not problems


def test_the_slider_drives_the_plots_the_patch_and_the_readout(command, clip, visit):
    answer = command("run", clip.path, "--reference", clip.reference, "--html", "run.html")
    page = visit("run.html")
    assert page.inner_text("h1") in " ".join(answer.out.split())

    start = page.locator("#cursor").bounding_box()["x"]
    page.fill("#slider", "20")
    expect(page.locator("#moment")).to_have_text("frame 20 · 0.800 s")
    assert page.inner_text("#reference").split()[-2:] == ["75.00", "60.00"]
    middle = page.locator("#cursor").bounding_box()
    page.wait_for_timeout(100)
    assert page.locator("canvas").evaluate(BRIGHT_SPOT) == pytest.approx([0, 0], abs=0.8)

    page.mouse.click((start + middle["x"]) / 2, middle["y"] + 20)
    expect(page.locator("#moment")).to_contain_text("frame 10 ")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#moment")).to_contain_text("frame 11 ")
    page.locator(".neurons button").last.click()  # the oracle's last mark
    expect(page.locator("#moment")).to_contain_text("frame 39 ")


def test_names_stay_text(clip, visit):
    name = "</script><b id='injected'>{{ 7 }}"
    reports.write_page(testbed.track_video(clip.path, {name: (50, 50), "b": (190, 110)}), "a.html")
    page = visit("a.html")
    assert page.inner_text("h1").startswith(name)
    assert (page.locator("#injected").count(), page.locator("canvas").count()) == (0, 2)


def test_a_study_has_a_page_and_a_figure(command, visit):
    grid = "--vary target.turn_rate=0,60 --vary camera.noise=1,2 --set clock.frames=25 --seeds 2"
    answer = command("study", *grid.split(), "--jobs", 1, "--html", "a.html", "--figure", "a.pdf")
    page = visit("a.html")
    assert page.inner_text("h1") in " ".join(answer.out.split())
    assert page.locator("table").first.locator("tr").count() == 1 + 4 * 3
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_of_a_long_run_is_small_and_stops_at_its_worst_frame(visit):
    frames = np.arange(18_000)
    truth = np.c_[frames, 300 + 100 * np.sin(frames / 90), 200 + 80 * np.cos(frames / 70)]
    track = truth + np.random.default_rng(0).normal(0, [0, 0.2, 0.2], truth.shape)
    track[12_345, 1] += 9
    for name, rows in (("truth.csv", truth), ("track.csv", track)):
        np.savetxt(name, rows, "%d,%.2f,%.2f", header="frame,x,y", comments="")
    reports.write_page(testbed.compare_tracks("track.csv", "truth.csv"), "long.html")
    assert Path("long.html").stat().st_size < 1e6
    page = visit("long.html")
    assert int(page.get_attribute("#slider", "max")) <= run_page.MOST_PATCHES + 3
    page.get_by_role("button", name="worst").click()
    expect(page.locator("#moment")).to_have_text("frame 12345")

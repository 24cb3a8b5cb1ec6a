import csv
import io
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import reports
import testbed
from reports.figures.run import run_figure
from reports.page import run as run_page
from reports.page.stops import stop_rows
from scenarios.catalogue import load
from scenarios.paper import repeat_paper
from testbed.footage import open_footage
from testbed.io.tables import track_lines
from testbed.model.source import Frame
from testbed.model.track import Status

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
KINDS = ["run", "track", "study", "paper"]
NAME = "</script><b id='injected'>{{ 7 }}"

# The middle of the light grey in a canvas, as shares of its sides.
BRIGHT_SPOT = """canvas => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    let x = 0, y = 0, count = 0;
    for (let at = 0; at < data.length / 4; at++) {
        const grey = data[4 * at];
        if (grey < 190 || grey > 240 || grey !== data[4 * at + 2]) continue;
        x += at % width; y += Math.floor(at / width); count++;
    }
    return [x / count / width, y / count / height];
}"""
# Each plot's corner colour, and the height on screen of type that is 9 pt in its drawing.
PLOTS = """() => Promise.all([...document.querySelectorAll(".drawing")]
.filter(image => image.clientWidth).map(async image => {
    await image.decode();
    const pen = new OffscreenCanvas(4, 4).getContext("2d");
    pen.drawImage(image, 0, 0);
    return [pen.getImageData(1, 1, 1, 1).data[0], 12 * image.clientWidth / image.naturalWidth];
}))"""
TOO_WIDE = """selector => [...document.querySelectorAll(selector)]
    .filter(each => each.getBoundingClientRect().right > innerWidth + 0.5)
    .map(each => each.tagName)"""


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

    def open_file(name, fragment=""):
        page.goto(Path(name).absolute().as_uri() + fragment)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield open_file
    page.close()
    assert not problems


@pytest.fixture(scope="module")
def pages(clip, made_study, tmp_path_factory):
    """Of each kind: the result, and its page."""
    marks = {NAME: {0: (50, 50), 20: None, 24: (80, 62)}, "=b": {0: (190, 110)}}
    recording = testbed.Recording(video=clip.path, reference=clip.reference)
    plan = [{"target.turn_rate": rate} for rate in (1, 2, 4)]
    study = made_study(
        plan, lambda t, seed, rate: (80 // rate + seed) if t == "rbf" else None, ("rbf", "anchored")
    )
    results = {
        "run": testbed.simulate(testbed.Scenario(recording=recording)),
        "track": testbed.track_video(clip.path, marks=marks, ruler="0,0,100,0=1m"),
        "paper": repeat_paper(load("flyby").with_settings({"clock.frames": 15}), 1, 1, radii=[]),
        "study": replace(study, file=Path("rows.csv")),
    }
    folder = tmp_path_factory.mktemp("pages")
    for kind, result in results.items():
        reports.write_page(result, folder / f"{kind}.html")
    return {kind: (result, folder / f"{kind}.html") for kind, result in results.items()}


def shows(page, frame):
    expect(page.locator(".pictures")).to_have_attribute("data-shows", str(frame))
    assert re.match(rf"frame {frame}\b", page.inner_text("#moment"))


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def downloaded(page):
    """The first CSV, fetched by keyboard."""
    expect(page.locator("[download]").first).to_have_attribute("href", re.compile("blob:"))
    tab_to(page, "[download]")
    with page.expect_download() as arrival:
        page.keyboard.press("Enter")
    assert arrival.value.suggested_filename.endswith(".csv")
    return Path(arrival.value.path()).read_text("utf-8")


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_fits_and_is_legible_at_each_width_light_dark_and_on_paper(pages, visit, kind):
    page, has_slider = visit(pages[kind][1]), kind in ("run", "track")
    for width, scheme in ((320, "light"), (320, "dark"), (1280, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 600})
        page.emulate_media(color_scheme=scheme)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        paper = int(re.search(r"\d+", paper)[0])
        assert (paper < 50) == (scheme == "dark")
        plots = page.evaluate(PLOTS)
        assert len(plots) == 1 + has_slider
        for corner, type_size in plots:
            assert (corner, type_size >= 10) == (paper, True)
        assert not has_slider or page.locator("#slider").bounding_box()["width"] > 280

    page.emulate_media(media="print", color_scheme="dark")
    page.set_viewport_size({"width": 480, "height": 600})  # as narrow as A5
    page.evaluate(
        "scrollTo(0, 700); new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    )
    assert not page.evaluate(TOO_WIDE, "table, img, canvas")
    assert {corner for corner, _ in page.evaluate(PLOTS)} == {255}
    if has_slider:
        controls, pictures, plots = (
            page.locator(s).bounding_box() for s in (".controls", "aside", ".plots")
        )
        assert controls["y"] + controls["height"] <= pictures["y"] + 1 < plots["y"]
        assert not page.is_visible("#slider")


@pytest.mark.parametrize("kind", KINDS)
def test_the_keyboard_downloads_the_numbers_and_scrolls_a_wide_table(pages, visit, kind):
    result, file = pages[kind]
    page = visit(file)
    page.set_viewport_size({"width": 320, "height": 600})
    text = downloaded(page)
    rows = list(csv.DictReader(text.splitlines()))
    if kind == "track":
        assert text == "".join(track_lines(result))
        tab_to(page, "[data-frame]:is(button)")
        page.keyboard.press("Enter")
        shows(page, page.evaluate("document.activeElement.dataset.frame"))
        return
    if kind == "run":
        errors = [float(row["error"]) for row in rows if row["tracker"] == "rbf" and row["error"]]
        assert np.mean(errors) == pytest.approx(testbed.score(result, "rbf").mean, abs=1e-3)
    elif kind == "paper":
        assert {row["claim"] for row in rows} == {*"1234567"}
    else:
        assert [row["median_onset"] for row in rows[::3]] == ["82", "42", "22"]
        assert [row["target.turn_rate"] for row in rows] == [*"111222444"]
    wide = "all => all.find(each => each.scrollWidth > each.clientWidth).id = 'wide'"
    page.locator("h2 + .scrolls").evaluate_all(wide)
    tab_to(page, "#wide")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => document.activeElement.scrollLeft > 0")
    assert kind != "run" or page.input_value("#slider") == "0"


def test_a_studys_tables_copy_whole_and_explain_their_signs(pages, visit):
    page = visit(pages["study"][1])
    page.locator("table").first.select_text()
    copied = page.evaluate("getSelection().toString()").strip().splitlines()
    assert [sum(map(bool, line.split("\t"))) for line in copied] == [5] * 10
    text = page.inner_text("body")
    for words in ("rows.csv", "“?” is", "“5 : 0” means", "The oracle is", "The drift onset is"):
        assert words in text


def test_the_slider_drives_the_plots_the_pictures_and_the_readout(pages, visit):
    page = visit(pages["run"][1])
    start = page.locator("#cursor").bounding_box()["x"]
    page.fill("#slider", "20")
    shows(page, 20)
    assert page.inner_text("#moment") == "frame 20 · 0.800 s"
    assert page.inner_text(".reference").split()[-2:] == ["75.00", "60.00"]
    assert page.locator(".close-up canvas").evaluate(BRIGHT_SPOT) == pytest.approx(
        [0.5, 0.5], abs=0.025
    )

    middle = page.locator("#cursor").bounding_box()
    page.mouse.click((start + middle["x"]) / 2, middle["y"] + 20)
    shows(page, 10)
    page.keyboard.press("ArrowRight")
    shows(page, 11)
    page.locator(".neurons button").last.click()  # the oracle's last mark
    shows(page, 39)
    shapes = [each.get_attribute("points") for each in page.locator(".track polygon").all()]
    assert len(set(shapes)) == 3


def test_a_frame_can_be_linked_to_and_a_jump_pauses_play_and_names_stay_text(pages, visit):
    page = visit(pages["track"][1], "#frame=12")
    shows(page, 12)
    assert page.locator(".world").first.inner_text().split()[-4:-2] == ["0.650", "1.030"]
    page.click("#play")
    expect(page.locator("#moment")).not_to_contain_text("frame 12 ")
    page.get_by_role("button", name="hidden from 20, 1 frame").click()
    expect(page).to_have_url(re.compile("#frame=20$"))
    shows(page, 20)
    assert page.inner_text("#play") == "Play"
    captions = page.locator(".close-up figcaption").all_inner_texts()
    assert (captions[0].startswith(NAME), "hidden" in captions[0], captions[1][:2]) == (
        True,
        True,
        "=b",
    )
    assert page.inner_text("h1").startswith(NAME)
    assert not page.locator("#injected").count()


def test_the_whole_frame_is_in_colour_with_the_point_marked(colour_clip, visit):
    reports.write_page(testbed.track_video(colour_clip, (40, 30)), "a.html")
    page = visit("a.html")
    shows(page, 0)
    whole = page.locator("#whole canvas")
    with Image.open(io.BytesIO(whole.screenshot())) as picture:
        zoom = picture.width / 96
        for (x, y), right, colour in (
            ((80, 55), 0, (200, 120, 40)),
            ((40.5, 30.5), 0, (20, 40, 220)),
            ((40.5, 30.5), 7, (0xF0, 0x76, 0x0B)),
        ):
            found = picture.getpixel((int(x * zoom + right), int(y * zoom)))
            assert found[:3] == pytest.approx(colour, abs=30)


@pytest.fixture
def long_track(made_run):
    """Ten minutes of three points, each with its own losses and its own least sure frame."""
    unsure = {name: np.full(18_000, 0.2) for name in "abc"}
    for n, values in enumerate(unsure.values()):
        values[4321 + n * 1111] = 3
        values[9001 + n * 50 : 9100 + n * 50] = values[17_003 + n * 7] = np.nan
    run = made_run(unsure, scored=False)
    run.tracks["b"].status[777:800] = Status.HIDDEN
    return run


def test_every_frame_that_a_long_page_names_opens_with_its_neighbours(long_track, visit):
    reports.write_page(long_track, "long.html")
    page = visit("long.html")
    stops = set(page.evaluate("run.frames"))
    named = set(
        map(int, re.findall(r"(?:frame|then|and|from|sure,|mark,) (\d+)", page.inner_text("body")))
    )
    assert {4321, 5432, 6543, 9001, 9051, 9101, 17_003, 17_010, 17_017, 777} < named
    assert {frame + step for frame in named - {0} for step in (-1, 0, 1)} < stops
    assert len(stops) < 600
    page.get_by_role("button", name="c: least sure").click()
    page.keyboard.press("ArrowLeft")
    shows(page, 6542)
    page.locator("header [data-frame]").last.click()
    shows(page, page.locator("header [data-frame]").last.inner_text())
    page.evaluate("location.hash = 'frame=31'")
    expect(page.locator("#notice")).to_contain_text("Frame 31 is not in this page")


def test_the_stops_throughout_a_long_video_are_its_key_frames(made_run):
    with av.open("long.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, {"x264-params": "keyint=40:scenecut=0"})
        stream.cctx.width = stream.cctx.height = 16
        for _ in range(1300):
            container.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16), np.uint8), "gray"))
            )
        container.mux(stream.encode())
    rows = stop_rows(
        made_run({"a": np.zeros(1300)}), open_footage(Path("long.mp4")), [99], [], 1500
    )
    assert set(rows) == {*range(0, 1300, 40), *range(94, 105), 1299}


def test_each_points_losses_have_their_own_lane(long_track):
    lanes = run_figure(long_track).axes[-1]
    bars = [
        each.get_paths()[0].get_extents()
        for each in lanes.collections
        if each.get_label() == "lost"
    ]
    assert [each.get_text() for each in lanes.get_yticklabels()] == ["a", "b", "c"]
    middles = np.array([bar.get_points().mean(axis=0) for bar in bars])
    assert middles == pytest.approx(np.array([[9050, 0], [9100, 1], [9150, 2]]))


def test_a_page_keeps_to_its_size_whatever_the_footage_and_the_losses(made_run, monkeypatch):
    noise = np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8)

    class Noise:
        pixel_aspect = 1

        def pick(self, numbers):
            return (Frame(number, 0, noise[..., 0], noise) for number in numbers)

    monkeypatch.setattr(run_page, "MOST_BYTES", 2_000_000)
    monkeypatch.setattr("reports.page.footage_of", lambda *_: Noise())
    reports.write_page(made_run({"a": np.tile([1, 1, 1, np.nan], 500)}, scored=False), "a.html")
    text = Path("a.html").read_text("utf-8")
    assert len(text) < 2_050_000
    assert re.search(r"the longest \d+ of 500", text)
    data = json.loads(re.search("const run = (.*);", text)[1])
    assert all(data["wholes"] + data["close_ups"][0])
    assert len(data["wholes"]) == len(data["frames"])

"""Our Python entries beside their baselines, on one thread."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
import skimage
from PIL import Image as Picture

from rbfcore import AnchoredTracker, Oracle
from rbfcore.tracker import Point
from rbfcore.window import corner
from scenarios.catalogue import load
from testbed.engine.simulation import simulate
from testbed.experiments.findings import Sheet
from testbed.model.scenario import Scenario
from testbed.trackers.peers.base import PATCH, SEARCH_MARGIN
from testbed.trackers.peers.boxes import Csrt, Mosse
from testbed.trackers.registry import installed
from testbed.world import FilmedScene, open_scene

_ROUNDS = 7
_FRAMES = 100
_SEED = 7

Trial = Callable[[], float]  # runs once, and gives the seconds a frame
Race = tuple[str, Trial, str, Trial]


def speed_sheet() -> Sheet:
    rows: list[list[str | float | None]] = []
    for name, ours, baseline, theirs in _races():
        # Take turns and keep the best, so that a busy machine favours neither.
        our_time, their_time = np.min([(ours(), theirs()) for _ in range(_ROUNDS)], axis=0).tolist()
        rows.append([name, our_time * 1e6, baseline, their_time * 1e6, their_time / our_time])
    headings = ["from Python", "µs", "baseline", "its µs", "times as fast"]
    return Sheet("Speed, a frame", headings, rows)


def _races() -> Iterator[Race]:
    aircraft = load("aircraft")
    scene = open_scene(aircraft, _SEED)
    frames, tags = _frames(scene), list(map(tuple, scene.truth.xy.tolist()))
    astronaut = _jpeg(Picture.fromarray(skimage.data.astronaut()).resize((640, 480)))
    photograph = _each(_decode, [astronaut] * 30)

    windows = [
        _window(frame, tag, PATCH + SEARCH_MARGIN)
        for frame, tag in zip(frames[:30], tags, strict=False)
    ]
    template = _window(frames[0], tags[0], PATCH)
    matching = _each(lambda window: skimage.feature.match_template(window, template), windows)
    yield (
        "update, 7 neurons",
        _updates(lambda: _oracle(scene), frames, tags[0]),
        "match_template",
        matching,
    )
    yield (
        "simulate: rbf, oracle",
        _simulation(aircraft.with_trackers("rbf")),
        "decode a JPEG",
        photograph,
    )
    solid = aircraft.with_trackers("rbf").with_settings({"target.model": "airliner"})
    yield "the same, solid", _simulation(solid), "decode a JPEG", photograph
    passing = solid.with_settings({"target.flight": "pass", "target.turn_rate": 0})
    yield "the same, a solid's pass", _simulation(passing), "decode a JPEG", photograph
    flight = open_scene(solid, _SEED)
    in_colour = _each(lambda n: next(flight.pick([n])).rgb(), range(0, _FRAMES, 3))
    yield "a whole solid frame, RGB", in_colour, "decode a JPEG", photograph
    yield "simulate: all three", _simulation(aircraft), "decode a JPEG", photograph
    drawing = _each(lambda n: next(scene.pick([n])).image[:, :], range(_FRAMES))
    jpegs = [_jpeg(Picture.fromarray(frame)) for frame in frames]
    yield "draw a whole frame", drawing, "decode it as JPEG", _each(_decode, jpegs)

    anchored = _updates(AnchoredTracker, frames, tags[0])
    large = open_scene(aircraft.with_settings({"camera.width": 3840, "camera.height": 2160}), _SEED)
    on_4k = _updates(AnchoredTracker, _frames(large, 40), tuple(large.truth.xy[0]))
    yield (
        "anchored on 4K",
        on_4k,
        "itself on 640×480",
        _updates(AnchoredTracker, frames[:40], tags[0]),
    )
    if "mosse" in installed():
        small_mosse = partial(Mosse, PATCH)  # the faster, and so the harder to beat
        yield "anchored, locked", anchored, "OpenCV MOSSE", _updates(small_mosse, frames, tags[0])
        empty = _frames(
            open_scene(
                load("clouds").with_settings({"target.contrast": 0, "target.size": 2}), _SEED
            ),
            40,
        )
        lost = _updates(AnchoredTracker, frames[:1] + empty, tags[0])
        yield "anchored, lost", lost, "OpenCV CSRT", _updates(Csrt, frames[:10], tags[0])


def _frames(scene: FilmedScene, count: int = _FRAMES) -> list[np.ndarray]:
    return [frame.image[:, :] for frame in scene.frames(0, count)]


def _window(frame: np.ndarray, tag: Point, side: int) -> np.ndarray:
    left, top = corner(tag, side)
    return frame[top : top + side, left : left + side]


def _jpeg(picture: Picture.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=75)
    return file.getvalue()


def _decode(jpeg: bytes) -> np.ndarray:
    return np.asarray(Picture.open(io.BytesIO(jpeg)))


def _oracle(scene: FilmedScene) -> Oracle:
    oracle, marks = Oracle(), scene.truth.spread(7)
    for frame, (x, y) in zip(scene.pick(marks.frames.tolist()), marks.xy.tolist(), strict=True):
        oracle.teach(frame.image, (x, y), frame.number)
    return oracle


def _each(work: Callable[[Any], object], items: Sequence[Any]) -> Trial:
    def trial() -> float:
        began = perf_counter()
        for item in items:
            work(item)
        return (perf_counter() - began) / len(items)

    return trial


def _updates(make: Callable[[], Any], frames: list[np.ndarray], point: Any) -> Trial:
    def trial() -> float:
        tracker = make()
        tracker.start(frames[0], point)
        return _each(tracker.update, frames[1:])()

    return trial


def _simulation(scenario: Scenario) -> Trial:
    whole_run = _each(lambda seed: simulate(scenario, seed), [_SEED])
    return lambda: whole_run() / scenario.clock.frames

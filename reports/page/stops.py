"""The frames that a page names, and the others at which its slider stops."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from reports.events import placed_events
from reports.stretches import hidden_rows, lost_rows, stretches
from reports.words import count
from testbed.footage import Footage
from testbed.measures.error import Score, errors
from testbed.measures.review import Review
from testbed.model.run import Run
from testbed.model.source import Source
from testbed.model.track import Status

EVERY_FRAME = 600  # a run of up to so many has them all, if they fit
EVENLY, _FEWEST_EVENLY = 300, 30  # stops, in a longer one
NEAR = 5  # frames on each side of a named one, as far as they fit
MOST_EVENTS = 24
_FRAMES = re.compile(r"(?<=\b[Ff]rame)s? \d+(?:(?:, then |, | and | to | \[)\d++(?!\.\d| s\b))*")


class Moment(NamedTuple):
    """A frame that is worth a button."""

    track: str | None
    text: str
    frame: int


def linked(sentence: str, run: Run) -> list[tuple[str, int | None]]:
    """In pieces, each with the frame that it names, if it names one."""
    pieces: list[tuple[str, int | None]] = []
    done = 0
    for phrase in _FRAMES.finditer(sentence):
        for number in re.compile(r"\d+").finditer(sentence, *phrase.span()):
            if len(number[0]) < 16 and int(number[0]) in run.frames:
                pieces += [(sentence[done : number.start()], None), (number[0], int(number[0]))]
                done = number.end()
    return [*pieces, (sentence[done:], None)]


def scored_moments(run: Run, found: dict[str, Score]) -> Iterator[Moment]:
    for name, score in found.items():
        worst = None if score.max is None else run.frames[np.nanargmax(errors(run, name).error)]
        for why, frame in (
            ("knee", score.knee),
            ("onset", score.onset.frame),
            ("drift onset", score.drift_onset.frame),
            ("tag leaves the picture", score.left_view),
            ("worst", worst),
        ):
            if frame is not None:
                yield Moment(name, f"{why}, {frame}", int(frame))
        yield from _least_sure(run, name)
    for event in placed_events(run)[:MOST_EVENTS]:
        yield Moment(None, event.name, event.first)


def track_moments(run: Run, found: dict[str, Review]) -> Iterator[Moment]:
    for name, review in found.items():
        yield from _least_sure(run, name)
        yield from (Moment(name, f"worth a mark, {each}", each) for each in review.frames_to_mark)


def gaps(run: Run, most: int) -> tuple[list[Moment], int]:
    """The losses and hidden stretches in order, or each track's longest, and how many there are."""
    kinds = [(name, "lost", lost_rows(run, name)) for name in run.tracks]
    if run.has_reference and not run.scenario.is_steered:
        kinds.append(("", "hidden", run.hidden))
    else:
        kinds += [(name, "hidden", hidden_rows(run, name)) for name in run.tracks]
    ranked, total = [], 0
    for name, what, rows in kinds:
        firsts, lasts = run.frames[stretches(rows)].T
        total += len(firsts)
        for rank, at in enumerate(np.argsort(firsts - lasts, kind="stable")[:most]):
            text = f"{what} from {firsts[at]}, {count(lasts[at] - firsts[at] + 1, 'frame')}"
            ranked.append((rank, Moment(name or None, text, int(firsts[at]))))
    kept = [moment for _, moment in sorted(ranked, key=lambda each: each[0])[:most]]
    return sorted(kept, key=lambda moment: moment.frame), total


def stop_rows(
    run: Run, source: Source | None, judged: Iterable[int], others: Iterable[int], most: int
) -> np.ndarray:
    """Every named frame, with neighbours of those that are to be `judged`, and some throughout."""
    total = len(run.frames)
    if total <= min(most, EVERY_FRAME):
        return np.arange(total)

    def rows_of(frames: Iterable[int]) -> np.ndarray:
        return np.searchsorted(run.frames, np.fromiter(frames, int))

    even = np.linspace(0, total - 1, min(EVENLY, most // 4)).round().astype(int)
    if isinstance(source, Footage) and len(
        keyframes := rows_of(source.quick_frames(run.frames.item(-1)))
    ):
        # To reach other frames throughout a video, nearly all of it would be decoded again.
        moved = np.unique(np.r_[0, keyframes][np.searchsorted(keyframes, even, side="right")])
        even = np.r_[moved, total - 1] if len(moved) >= _FEWEST_EVENLY else even
    fixed, centres = np.r_[even, rows_of(others)], rows_of(judged)
    for reach in range(NEAR, 0, -1):
        near = centres[:, None] + np.arange(-reach, reach + 1)
        if len(rows := np.unique(np.r_[fixed, near.ravel()].clip(0, total - 1))) <= most:
            break
    return rows


def _least_sure(run: Run, name: str) -> Iterator[Moment]:
    track = run.tracks[name]
    stated = np.where(track.status == Status.TRACKED, np.nan_to_num(track.uncertainty), 0)
    if stated.any():
        frame = int(run.frames[stated.argmax()])
        yield Moment(name, f"least sure, {frame}", frame)

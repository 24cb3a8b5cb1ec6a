"""The work of `rbftrack track`: a job for each video, all checked before any begins."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any

import typer

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from reports.terminal.screen import progress_bar
from reports.tracks import advice, reviews, track_verdicts
from reports.words import count
from scenarios.cli import INTERRUPTED
from scenarios.cli.answering import csv_file, quiet_trackers, tell, write_csv
from scenarios.cli.outputs import Outputs, tell_unwritten
from scenarios.cli.points import command_line, parse_points
from testbed.engine.starting import check_marks, objection
from testbed.engine.tracking import (
    DEFAULT_TRACKER,
    first_frame,
    follow_points,
    tracking_scenario,
    with_clicks,
)
from testbed.footage import open_footage
from testbed.io.marks import UNNAMED, read_marks
from testbed.io.tables import track_lines
from testbed.io.writing import STANDARD_OUTPUT, inputs_of, unused_name
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings import Recording
from testbed.model.source import Source, TruncatedError

_STOPPED = "stopped by Ctrl-C"
_NAME = "{name}"
_SUFFIXES = (".csv", ".rbfrun", ".png", ".html", ".overlay.mp4")  # --out, then Outputs' fields


@dataclass(frozen=True)
class Request:
    """What holds for every video."""

    clicks: dict[str, Point]
    points: list[str]
    tracker: str
    settings: dict[str, str]
    force: bool

    @classmethod
    def typed(
        cls,
        at: list[str] | None,
        points: list[str] | None,
        trackers: list[str] | None,
        settings: dict[str, str],
        force: bool,
    ) -> "Request":
        tracker, *others = trackers or [DEFAULT_TRACKER]
        if others:
            raise InputError("track takes one --tracker; `rbftrack run` compares several")
        return cls(parse_points(at), points or [], tracker, settings, force)


@dataclass(frozen=True)
class Job:
    request: Request
    recording: Recording
    scenario: Scenario
    marks: Path | None
    out: Path | None
    outputs: Outputs


def plan_jobs(
    videos: list[Path],
    request: Request,
    footage: dict[str, Any],
    marks: Path | None,
    out: Path | None,
    outputs: Outputs,
) -> list[Job]:
    if request.points and not marks:
        raise InputError("--point chooses from --marks FILE; name a click with --at NAME=X,Y")
    videos = list({os.path.normpath(video.absolute()): video for video in videos}.values())
    several = len(videos) > 1
    if several and out in (None, STANDARD_OUTPUT):
        raise InputError(f"several videos need --out FOLDER, or a pattern such as {_NAME}.csv")
    jobs = []
    for video, name in zip(videos, _short_names(videos), strict=True):
        recording = Recording(video=video, **footage)
        with quiet_trackers():
            scenario = tracking_scenario(recording, request.tracker, request.settings)
        own_out, *own_outputs = (
            path and _own_file(path, name, suffix, several)
            for path, suffix in zip((out, *astuple(outputs)), _SUFFIXES, strict=True)
        )
        own_out = csv_file(own_out)
        own_marks = marks and Path(str(marks).replace(_NAME, name))
        jobs.append(Job(request, recording, scenario, own_marks, own_out, Outputs(*own_outputs)))
    inputs = {path for job in jobs for path in (job.marks, *inputs_of(job.scenario))}
    for job in jobs:
        job.outputs.check(inputs, request.force, [job.out])
    return jobs


def track_all(jobs: list[Job]) -> None:
    """One bad video doesn't stop the rest."""
    if len(jobs) == 1:
        _track(jobs[0])
        return
    failed = []
    for job in jobs:
        tell(f"{job.recording.video}:")
        try:
            _track(job)
        except InputError as error:
            tell(f"FAILED: {error}")
            failed.append(str(job.recording.video))
    if failed:
        raise InputError(f"{len(failed)} of {len(jobs)} videos failed: {', '.join(failed)}")


def _short_names(videos: list[Path]) -> list[str]:
    """Each video's stem, with as much of its path as tells them apart."""
    places = [Path(os.path.normpath(video.absolute())) for video in videos]
    root = os.path.commonpath([place.parent for place in places])
    below = [place.relative_to(root) for place in places]
    for names in (
        [place.stem for place in places],
        ["-".join((*path.parent.parts, path.stem)) for path in below],
        ["-".join(path.parts) for path in below],
    ):
        if len({name.casefold() for name in names}) == len(names):
            return names
    return [f"{number}-{place.stem}" for number, place in enumerate(places, 1)]


def _own_file(path: Path, name: str, suffix: str, several: bool) -> Path:
    if _NAME in str(path):
        return Path(str(path).replace(_NAME, name))
    if path == STANDARD_OUTPUT:
        return path
    if several and not path.suffix and not path.exists():
        path.mkdir(parents=True)
    if path.is_dir():
        return path / f"{name}{suffix}"
    if several:
        pattern = path.with_stem(_NAME)
        raise InputError(f"{path} is one file, for several videos: give a folder, or {pattern}")
    return path


def _track(job: Job) -> None:
    request, recording = job.request, job.recording
    source = open_footage(recording.video, recording.fps)
    marks = read_marks(job.marks, request.points) if job.marks else {}
    clicks = request.clicks if request.clicks or marks else {UNNAMED: _ask(job, source)}
    if marks:
        _check_marks(job, source, with_clicks(marks, clicks, recording.start))
    expected = source.expected_frames
    total = expected and len(range(expected)[recording.start : recording.stop : recording.step])
    with _deferred_interrupt() as interrupted:
        with quiet_trackers(), progress_bar(recording.video.name, total) as advance:

            def progress(frames: int) -> None:
                advance(frames)
                if interrupted.is_set():
                    raise TruncatedError(_STOPPED)

            run = follow_points(job.scenario, source, clicks, marks, progress)
        if run.cut_short == _STOPPED:
            _keep_partial(job, run)
        else:
            write_csv(track_lines(run), job.out, request.force)
    if interrupted.is_set():
        tell_unwritten(
            astuple(replace(job.outputs, save=None) if run.cut_short == _STOPPED else job.outputs)
        )
        raise typer.Exit(INTERRUPTED)
    job.outputs.write(run, request.force)
    _sum_up(job, run, clicks)
    if run.cut_short:
        raise InputError(f"{run.cut_short}; the track up to there is kept")


def _check_marks(job: Job, source: Source, marks: dict[str, Reference]) -> None:
    for name, frames in check_marks(job.scenario, source, marks, job.marks).items():
        if frames:
            whose = "" if name == UNNAMED else f" of {name}"
            tell(
                f"Nothing is tracked from {count(len(frames), 'featureless mark')}{whose}: "
                f"check frame {shorten(', '.join(map(str, frames)), 60)}."
            )


def _ask(job: Job, source: Source) -> Point:
    from scenarios.marking.clicking import ask_for_point

    frame = first_frame(job.recording, source)
    objects = partial(objection, job.scenario, source, frame)
    x, y = ask_for_point(job.recording.video, frame, source.pixel_aspect, objects)
    tell(f"You clicked --at {x:g},{y:g}")
    return x, y


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C only sets the event, so that work stops between frames. A second one acts at once."""
    interrupted = threading.Event()

    def note(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)


def _keep_partial(job: Job, run: Run) -> None:
    """Part of a track never replaces a whole one, even with --force."""
    write_csv(track_lines(run), job.out and unused_name(job.out, "partial"), force=False)
    save = job.outputs.save
    Outputs(save=save and unused_name(save, "partial")).write(run, force=False)
    tell(f"Stopped after frame {run.frames[-1]}; the track up to there is kept.")


def _sum_up(job: Job, run: Run, clicks: dict[str, Point]) -> None:
    if not run.timed:
        tell(f"{job.recording.video} holds no times: give --fps RATE to fill the time column.")
    found = reviews(run)
    hints = advice(found)
    for line in track_verdicts(run, found) + hints:
        tell(line)
    if hints and len(found) == 1 and job.request.tracker == DEFAULT_TRACKER:
        command = command_line(
            "mark", job.recording, job.marks, job.request.points, clicks.values()
        )
        tell(f"To add it: {command}")

"""Tracks each job's video, and keeps what there is when that breaks off."""

from dataclasses import astuple, replace
from functools import partial

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from reports.terminal.screen import progress_bar, tell
from reports.tracks import advice, reviews, track_verdicts
from reports.units import loader_advice, units_sentences
from scenarios.outputs import Outputs, tell_unwritten, users_output_aside, write_csv
from scenarios.points import same_footage_command
from scenarios.signals import stopping_afterwards
from scenarios.tracking.jobs import Job
from testbed.engine.measuring import Length, Ruler
from testbed.engine.passes import BrokenOff
from testbed.engine.sequence import open_recording
from testbed.engine.starting import objection
from testbed.engine.tracking import DEFAULT_TRACKER, follow_points, with_clicks
from testbed.footage.extent import first_frame
from testbed.io.marks import UNNAMED, read_marks
from testbed.io.track_files import DEEPLABCUT, lines_in
from testbed.io.writing import unused_name
from testbed.model.run import Run
from testbed.model.source import Frame, Source


def track_all(jobs: list[Job]) -> None:
    """One bad video doesn't stop the rest."""
    if len(jobs) == 1:
        _track(jobs[0])
        return
    failed = []
    for job in jobs:
        tell(f"{job.video}:")
        try:
            _track(job)
        except InputError as error:
            tell(f"FAILED: {error}")
            failed.append(str(job.video))
    if failed:
        raise InputError(f"{len(failed)} of {len(jobs)} videos failed: {', '.join(failed)}")


def _track(job: Job) -> None:
    request, recording = job.request, job.scenario.recording
    assert recording
    source = open_recording(recording)
    marks = read_marks(job.marks, request.points, source) if job.marks else {}
    clicks = request.clicks
    measuring = request.measuring.with_ruler(job.ruler_file)
    if not (clicks or marks) or isinstance(measuring.ruler, Length):
        point, ruler = _ask(job, source, first_frame(recording, source), not (clicks or marks))
        clicks, measuring = {UNNAMED: point} if point else clicks, measuring.with_ruler(ruler)
    points = with_clicks(marks, clicks, recording.start)
    expected = source.expected_frames
    total = expected and len(range(expected)[recording.start : recording.stop : recording.step])
    try:
        with users_output_aside(), progress_bar(job.video.name, total) as advance:
            run = follow_points(
                job.scenario, source, points, job.marks, advance, request.timeout, measuring
            )
    except BrokenOff as broken:
        run = broken.run
        if isinstance(broken.cause, KeyboardInterrupt):
            _keep_partial(job, run)
            raise broken.cause from None
    with stopping_afterwards():
        write_csv(lines_in(request.layout, run), job.out, request.force)
    job.outputs.write(run, request.force)
    _sum_up(job, run, clicks)
    if run.cut_short:
        raise InputError(f"{run.cut_short}; the track up to there is kept")


def _ask(
    job: Job, source: Source, frame: Frame, for_point: bool
) -> tuple[Point | None, Ruler | None]:
    from scenarios.marking.clicking import ask

    objects = partial(objection, job.scenario, source, frame) if for_point else None
    given = job.request.measuring.ruler
    length = given if isinstance(given, Length) else None
    point, ruler = ask(job.video, frame, source.pixel_aspect, objects, length)
    if point:
        tell(f"You clicked --at {point[0]:g},{point[1]:g}")
    if ruler:
        tell(f"You drew --ruler {ruler}")
    return point, ruler


def _keep_partial(job: Job, run: Run) -> None:
    """Part of a track never replaces a whole one, even with --force."""
    save = job.outputs.save
    with stopping_afterwards():
        write_csv(
            lines_in(job.request.layout, run),
            job.out and unused_name(job.out, "partial"),
            force=False,
        )
        Outputs(save=save and unused_name(save, "partial")).write(run, force=False)
    tell(f"Stopped after frame {run.frames[-1]}; the track up to there is kept.")
    tell_unwritten(astuple(replace(job.outputs, save=None)))


def _sum_up(job: Job, run: Run, clicks: dict[str, Point]) -> None:
    in_pixels = job.request.layout == DEEPLABCUT
    if not (run.timed or in_pixels):
        columns = "columns time, vx and vy" if run.axes else "time column"
        tell(f"{job.video} holds no times: give --fps RATE to fill the {columns}.")
    for line in [loader_advice(run)] if in_pixels else units_sentences(run):
        tell(line, wrapped=True)
    found = reviews(run)
    hints = [] if run.cut_short else advice(found)
    for line in run.notes + track_verdicts(run, found) + hints:
        tell(line, wrapped=line not in run.notes)
    if hints and len(found) == 1 and job.scenario.trackers == (DEFAULT_TRACKER,):
        words = ("mark", job.scenario, job.marks, job.request.points, clicks.values())
        tell(f"To add it: {same_footage_command(*words)}")

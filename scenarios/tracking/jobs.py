"""A job for each video that is to be tracked, all checked before any begins."""

import os
from dataclasses import astuple, dataclass, field
from pathlib import Path

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from scenarios.outputs import Outputs, csv_file, users_output_aside
from testbed.engine.measuring import Measuring
from testbed.engine.tracking import DEFAULT_TRACKER, tracking_scenario
from testbed.experiments.clips import footage_at
from testbed.io.track_files import OURS, check_layout
from testbed.io.writing import STANDARD_OUTPUT
from testbed.model.scenario import Scenario
from testbed.trackers.building import DEFAULT_TIMEOUT

_NAME = "{name}"
_SUFFIXES = (".csv", ".rbfrun", ".png", ".html", ".overlay.mp4")  # --out, then Outputs' fields


@dataclass(frozen=True)
class Request:
    """What holds for every video."""

    clicks: dict[str, Point]
    points: list[str] = field(default_factory=list)
    tracker: str = DEFAULT_TRACKER
    settings: dict[str, object] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    force: bool = False
    measuring: Measuring = field(default_factory=Measuring)
    layout: str = OURS


@dataclass(frozen=True)
class Job:
    request: Request
    video: Path
    scenario: Scenario
    marks: Path | None
    ruler_file: Path | None
    out: Path | None
    outputs: Outputs


def plan_jobs(
    videos: list[Path], request: Request, marks: Path | None, out: Path | None, outputs: Outputs
) -> list[Job]:
    if request.points and not marks:
        raise InputError("--point chooses from --marks FILE; name a click with --at NAME=X,Y")
    videos = list({os.path.normpath(video.absolute()): video for video in videos}.values())
    several = len(videos) > 1
    if several and out in (None, STANDARD_OUTPUT):
        raise InputError(f"several videos need --out FOLDER, or a pattern such as {_NAME}.csv")
    jobs = []
    for video, name in zip(map(footage_at, videos), _short_names(videos), strict=True):
        with users_output_aside():
            scenario = tracking_scenario(video, request.tracker, request.settings)
        own_out, *own_outputs = (
            path and _own_file(path, name, suffix, several)
            for path, suffix in zip((out, *astuple(outputs)), _SUFFIXES, strict=True)
        )
        own_out = csv_file(own_out)
        check_layout(request.layout, scenario)
        own_marks, own_ruler = (
            Path(str(path).replace(_NAME, name)) if isinstance(path, Path) else None
            for path in (marks, request.measuring.ruler)
        )
        jobs.append(
            Job(request, video, scenario, own_marks, own_ruler, own_out, Outputs(*own_outputs))
        )
    inputs = {path for job in jobs for path in (job.marks, job.ruler_file, *job.scenario.inputs())}
    for job in jobs:
        job.outputs.check(inputs, request.force, [job.out])
    return jobs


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

"""The footage in a Tracker archive, on its project's clock."""

import shutil
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from rbfcore.errors import InputError
from testbed.footage.base import Footage
from testbed.footage.choices import Choices, choose
from testbed.io.marks.builder import FormatError
from testbed.io.marks.tracker_project import Project, open_projects
from testbed.io.suffixes import PACKED_SUFFIX, PICTURE_SUFFIXES
from testbed.model.source import TruncatedError

MAX_BYTES = 2**32  # unpacked
SAME_RATE = 0.005  # a share; decoders differ by less in the times that they give


def open_packed(
    path: Path, choices: Choices, open_file: Callable[[Path, Choices], Footage]
) -> Footage:
    """Decoders seek, which a zip archive is slow at, so a copy lasts as long as the footage."""
    with ExitStack() as on_failure, open_projects(path) as projects:
        folder = Path(mkdtemp(prefix="rbftrack-"))
        on_failure.callback(shutil.rmtree, folder, ignore_errors=True)
        project = chosen_project(path, projects, choices.series)
        copy = _unpack(project, folder)
        try:
            footage = open_file(copy, choices._replace(series=None))
        except InputError as error:
            raise InputError(str(error).replace(str(copy), f"{project.video} in {path}")) from None
        footage.path = path
        if choices.fps is None and project.period:
            _set_clock(footage, project, project.period)
        weakref.finalize(footage, on_failure.pop_all().close)
    return footage


def chosen_project(path: Path, projects: list[Project], series: str | None) -> Project:
    return projects[choose(path, "series", series, [each.name for each in projects], "projects")]


def mean_period(footage: Footage, project: Project) -> float | None:
    """By the footage's times, over the project's clip, or else at its start."""
    for first, last in (project.clip, (0, 1)):
        with suppress(TruncatedError):
            times = [frame.time for frame in footage.pick([first, last])]
            if len(times) == 2 and times[1] > times[0]:
                return (times[1] - times[0]) / (last - first)
    return None


def _set_clock(footage: Footage, project: Project, period: float) -> None:
    """As in Tracker's `ClipControl.setFrameDuration`, which stretches the video's own times."""
    if not footage.timed:
        footage.fps = 1 / period
    elif (own := mean_period(footage, project)) and abs(period / own - 1) > SAME_RATE:
        footage.stretch = period / own


def _unpack(project: Project, folder: Path) -> Path:
    """The video, or the folder of a series of pictures."""
    archive, name = project.document.archive, project.video
    if archive is None or name not in archive.names:
        raise FormatError("it holds no video: name the video, and give this file as --ruler")
    first = PurePosixPath(name)
    if first.suffix.lower() == PACKED_SUFFIX:
        raise FormatError(f"its video, {name}, is another archive")
    is_series = first.suffix.lower() in PICTURE_SUFFIXES - {".gif"}
    paths = {each: PurePosixPath(each) for each in archive.names}
    alike = [n for n, p in paths.items() if (p.parent, p.suffix) == (first.parent, first.suffix)]
    names = alike if is_series else [name]
    archive.check_size(names, MAX_BYTES)
    for each in names:
        copy = folder / Path(paths[each].name).name  # Windows parts a name at backslashes too
        with archive.open(each, MAX_BYTES) as packed, copy.open("wb") as file:
            shutil.copyfileobj(packed, file)
    return folder if len(names) > 1 else copy

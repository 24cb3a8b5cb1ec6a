"""The frames of a TIFF, or of a set of OME-TIFFs: one series and one channel, along time."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from rbfcore.errors import InputError
from testbed.footage.choices import Choices, choose
from testbed.footage.names import pattern
from testbed.footage.parts import Part, Pictures
from testbed.footage.tiff import ome
from testbed.footage.tiff.layout import series_in
from testbed.footage.tiff.pages import channels_in, open_tiff, page_picture, page_samples
from testbed.footage.tiff.series import Series
from testbed.io.reading import reading


def open_stack(path: Path, choices: Choices, alone: bool) -> Part:
    with open_tiff(path) as tiff:
        found, whole = series_in(path, tiff)
    return _Stack(path, [path], found, whole, choices, alone)


def open_set(folder: Path, names: list[str], choices: Choices) -> Part | None:
    """The recording that OME-XML spreads over these files of the folder, if there is one."""
    with open_tiff(folder / names[0]) as tiff:
        if not tiff.pages.first.is_ome:
            return None
        root, pages = ome.parse(tiff.pages.first.description), len(tiff.pages)
    other = ome.metadata_file(root)
    if other in names:
        with open_tiff(folder / other) as tiff:
            root = ome.parse(tiff.pages.first.description)
    elif other in {file.name for file in folder.iterdir() if file.is_file()}:
        with reading(folder / other, "OME-XML"):
            root = ome.parse((folder / other).read_bytes())
    linked = ome.files_named(root) & set(names)
    if len(linked) < (2 if other is None else 1):
        return None
    patterns = set(map(pattern, linked))
    for name in names:
        if name not in linked and pattern(name) in patterns:
            raise InputError(
                f"{folder} holds several recordings, such as {min(linked)} and {name}: "
                "give each a folder of its own"
            )
    numbers = {name: number for number, name in enumerate(names)}

    def file_of(link: Element | None) -> int:
        return numbers.get((other or names[0]) if link is None else link.get("FileName", ""), -1)

    with reading(folder, "a set of OME-TIFFs"):
        found = ome.ome_series(folder, root, file_of, pages)
    return _Stack(folder, [folder / name for name in names], found, True, choices, alone=True)


class _View(NamedTuple):
    """A series at one depth or position."""

    name: str
    series: Series
    planes: np.ndarray  # frames × channels
    along: str  # the axis that is read as time


class _Stack(Part):
    def __init__(
        self,
        path: Path,
        files: list[Path],
        found: list[Series],
        whole: bool,
        choices: Choices,
        alone: bool,
    ) -> None:
        self._files = [file.absolute() for file in files]
        views = [view for series in found for view in _views(path, series, choices, alone)]
        view = _chosen_view(path, views, choices.series, depths=len(found) == 1)
        planes = self._chosen_channel(path, view, choices.channel)
        self.chosen = " ".join(filter(None, [self.chosen, view.name if len(views) > 1 else ""]))
        # A file of a set holds only some of the times. A gap among them is a loss.
        held = planes["file"] >= 0
        start = int(held.argmax())
        self.count = int(np.append(held[start:], False).argmin())
        self._planes = planes[start : start + self.count]
        self.stamps = self._planes["time"]
        self.interval, self.calibration = view.series.interval, view.series.calibration
        notes = list(view.series.notes)
        if not whole:
            self.loss = f"{path.name} is cut short"
        elif held[start + self.count :].any():
            self.loss = "the next frame's picture is missing"
        elif self.count < len(planes):
            advice = "" if path.is_dir() else ": if other files hold the rest, name their folder"
            notes.append(f"{path} holds {self.count:,} of its {len(planes):,} frames{advice}")
        if view.along in ("C", "Z"):
            kind = "channels" if view.along == "C" else "depths"
            notes.append(
                f"{path} has no time axis, so its {len(planes):,} {kind} are read as frames"
            )
        self.notes = tuple(notes)

    def _chosen_channel(self, path: Path, view: _View, choice: str | None) -> np.ndarray:
        """Channels are planes of their own, or samples of each grey pixel."""
        held = view.planes["file"] >= 0
        some = view.planes[held][0]
        with open_tiff(self._files[some["file"]]) as tiff:
            samples = channels_in(tiff.pages.get(int(some["page"])).aspage())
        columns = np.flatnonzero(held.any(axis=0)).tolist()
        count = view.planes.shape[1] * samples
        names = view.series.channels if len(view.series.channels) == count else [""] * count
        offered = [column * samples + sample for column in columns for sample in range(samples)]
        self.has_channels = count > 1 or (choice or "").casefold() == names[0].casefold() != ""
        index = offered[0]
        if self.has_channels:
            index = offered[choose(path, "channel", choice, [names[n] for n in offered])]
            self.chosen = f"channel {names[index] or index}"
        self._sample = index % samples if samples > 1 else None
        return view.planes[:, index // samples]

    def read(self, indices: Iterable[int]) -> Pictures:
        for file, planes in groupby(
            (self._planes[n] for n in indices), lambda plane: plane["file"]
        ):
            path = self._files[file]
            with open_tiff(path) as tiff:
                measured = tiff.is_imagej or tiff.pages.first.is_ome
                for plane in planes:
                    try:
                        page = tiff.pages.get(int(plane["page"])).aspage()
                    except IndexError:
                        raise InputError(f"{path} is cut short") from None
                    samples = page_samples(path, page, int(plane["following"]))
                    if self._sample is not None:
                        samples = samples[..., self._sample, None]
                    yield page_picture(path, page, samples, measured)


def _views(path: Path, series: Series, choices: Choices, alone: bool) -> list[_View]:
    """One for each place along the axes that are neither time nor channel."""
    axes, planes = series.axes, series.planes
    if axes.count("Q") + axes.count("I") > 1 and "T" not in axes:
        raise InputError(
            f"{path} holds {'×'.join(map(str, planes.shape))} pictures, and does not say which "
            "axis is time: name its axes, as in TCYX, or save one channel as its own stack"
        )
    # Writers that are told nothing call time depth or channel, so in a file that has no other
    # time those will do. Among several files, time runs from one to the next.
    candidates = "TIQ" + ("Z" + "C" * (choices.channel is None)) * alone
    along = next((axis for axis in candidates if axis in axes), "")
    for axis in (along, "C" if along != "C" else ""):
        if axis and axis in axes:
            planes = np.moveaxis(planes, axes.index(axis), -1)
            axes = axes.replace(axis, "", 1)
        else:
            planes = planes[..., None]
    letters = axes.lower().replace("r", "p")
    return [
        _View(
            ":".join(filter(None, [series.name, *map("{}{}".format, letters, place, strict=True)])),
            series,
            planes[place],
            along,
        )
        for place in np.ndindex(planes.shape[:-2])
        if (planes[place]["file"] >= 0).any()
    ]


def _chosen_view(path: Path, views: list[_View], choice: str | None, depths: bool) -> _View:
    if not views:
        raise InputError(f"{path} holds none of the pictures that it describes")
    moving = [view for view in views if len(view.planes) > 1]
    if choice is None and len(moving) == 1:  # the others are stills, such as an overview
        return moving[0]
    plural = "depths at each time" if depths and "Z" in views[0].series.axes else "series"
    return views[choose(path, "series", choice, [view.name for view in views], plural)]

"""A folder of images, one a frame."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np
from natsort import natsorted, ns

from rbfcore.errors import InputError
from testbed.footage.base import Stills
from testbed.footage.pictures import read_stored
from testbed.io.suffixes import PICTURE_SUFFIXES
from testbed.model.source import Frame


class ImageFolder(Stills):
    def __init__(self, path: Path, fps: float | None) -> None:
        super().__init__(path, fps)
        self._names = _frame_names(path)
        if fps is not None:
            _check_evenly_numbered(path, self._names)
        self.expected_frames = len(self._names)
        self._adopt(read_stored(path / self._names[0])[0])

    def _read(self, numbers: Iterable[int]) -> Iterator[Frame]:
        for number in takewhile(lambda number: number < len(self._names), numbers):
            name = self._names[number]
            try:
                image, _ = read_stored(self._location / name)
            except InputError as error:
                raise self._truncated(number, error) from error
            yield self._still(number, image, name)


def _frame_names(folder: Path) -> list[str]:
    """The images that are frames, in natural order: those named alike but for their numbers."""
    series = defaultdict(list)
    for file in folder.iterdir():
        if file.suffix.lower() in PICTURE_SUFFIXES and file.name[0] != "." and file.is_file():
            series[re.sub(r"\d+", "#", file.stem.lower())].append(file.name)
    if not series:
        raise InputError(f"{folder} holds no images: name a video, or the folder with the frames")
    longest, *others = sorted(series.values(), key=len, reverse=True)
    if len(longest) == 1:  # nothing is numbered, so nothing stands out as a stray
        longest += [name for (name,) in others]
    elif others and len(others[0]) > max(1, len(longest) // 4):
        raise InputError(
            f"{folder} holds more than one series of images, such as {min(longest)} and "
            f"{min(others[0])}: give each a folder of its own"
        )
    stems = Counter(Path(name).stem for name in longest)
    stem, copies = stems.most_common(1)[0]
    if copies > 1:
        raise InputError(f"{folder} holds {stem} in {copies} formats: keep one image a frame")
    return natsorted(
        longest,
        lambda name: Path(name).stem,
        alg=ns.IGNORECASE | (ns.FLOAT | ns.NOEXP if _are_times(longest) else ns.INT),
    )


def _are_times(names: list[str]) -> bool:
    """Names with one decimal number are times, in which 0.15 comes before 0.2."""
    return all(re.fullmatch(r"\D*\d+\.\d+\D*", Path(name).stem) for name in names)


def _check_evenly_numbered(folder: Path, names: list[str]) -> None:
    """A jump may be lost frames, a pause or a clock's carry, so no time can be put on it."""
    pattern, kind = (r"\d+\.\d+", float) if _are_times(names) else (r"\d+", int)
    numbers = [list(map(kind, re.findall(pattern, Path(name).stem))) for name in names]
    if len(set(map(len, numbers))) > 1:
        return
    steps = np.diff(np.array(numbers, dtype=object), axis=0).astype(float)
    counters = [column for column in steps.T if column.any()]
    # Rounded times, such as 0, 33, 67, step a little unevenly.
    jumps = [(each <= 0) | (each >= 1.5 * np.abs(each[each != 0]).min()) for each in counters]
    if jumps and all(each.any() for each in jumps):
        at = int(jumps[-1].argmax())
        raise InputError(
            f"{folder} jumps from {names[at]} to {names[at + 1]}, so one rate would give wrong "
            "times: leave out --fps, give each unbroken series a folder, or renumber the images"
        )

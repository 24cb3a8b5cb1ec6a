"""Footage made of separate pictures: a stack, an animation, or a folder of either."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import groupby, tee
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.footage.base import SAMPLED_PLACES, Footage, Picture
from testbed.footage.choices import Choices
from testbed.footage.combing import frames_to_sample
from testbed.footage.lazy import Deferred
from testbed.footage.parts import Part, Pictures
from testbed.model.source import Frame


class Stills(Footage):
    """Parts end to end. Every picture must be of the first one's size and depth."""

    def __init__(
        self,
        path: Path,
        choices: Choices,
        counts: Sequence[int],
        part: Callable[[int], Part],
        names: Sequence[str],
        times: np.ndarray | None,
        notes: Sequence[str],
    ) -> None:
        super().__init__(path, choices)
        self._part, self._names, self._notes = part, names, list(notes)
        self._starts = np.cumsum([0, *counts])
        self.expected_frames = int(self._starts[-1])
        self._times, self._has_times = times, times is not None
        opening = part(0)
        (first,) = opening.read([0])
        self._primary = opening.primary(path, choices.channel, first)
        self._first_kind, self._coloured = _kind(first), first.colour is not None
        rows, columns = first.orientation.upright(first.grey).shape
        self.shape = rows, columns
        if scale := opening.calibration:
            if first.orientation.transposed:
                scale = scale._replace(
                    pixel_width=abs(scale.pixel_height), pixel_height=scale.pixel_width
                )
            self.calibration, self.pixel_aspect = scale, abs(scale.pixel_width / scale.pixel_height)

    def notes(self) -> list[str]:
        return self._notes + super().notes()

    def _read(self, numbers: Iterable[int]) -> Iterator[Frame]:
        for number, picture in self._pictures(numbers):
            if self._coloured and picture.colour is None:
                picture = _in_colour(picture)
            time = None if self._times is None else float(self._times[number])
            yield self._frame(number, picture, time)

    def _pictures(self, numbers: Iterable[int]) -> Iterator[tuple[int, Picture]]:
        starts = self._starts
        for at, group in groupby(numbers, lambda n: int(starts.searchsorted(n, "right")) - 1):
            if at == len(self._names):
                if loss := self._last_loss():
                    raise self._truncated(int(starts[-1]), loss)
                return
            wanted, asked = tee(group)
            pictures = self._from_part(at, (n - int(starts[at]) for n in asked))
            with closing(pictures):
                for number in wanted:
                    try:
                        picture = next(pictures)
                    except InputError as error:
                        raise self._truncated(number, error) from error
                    if _kind(picture) != self._first_kind:
                        name = self._names[at] if len(self._names) > 1 else "the next picture"
                        cause = f"{name} is {_kind(picture)}, but the first is {self._first_kind}"
                        raise self._truncated(number, cause)
                    yield number, picture

    def _last_loss(self) -> str | None:
        try:
            return self._part(len(self._names) - 1).loss
        except InputError as error:
            return str(error)

    def _from_part(self, at: int, indices: Iterable[int]) -> Pictures:
        """A generator, so that a part that can't be opened fails as its picture would."""
        yield from self._part(at).read(indices)

    def _samples(self) -> Iterator[list[np.ndarray]]:
        length, count, end = int(self._starts[-1]), frames_to_sample(self.shape), 0
        with suppress(InputError):  # damage is for a pass to report, when it gets there
            for share in SAMPLED_PLACES:
                start = max(int(share * length), end)
                end = min(start + count, length)
                yield [picture.grey for _, picture in self._pictures(range(start, end))]

    @cached_property
    def _own_period(self) -> float | None:
        if self._times is None or len(self._times) < 2:
            return None
        return float(np.diff(self._times).min())


def from_part(path: Path, choices: Choices, part: Part) -> Stills:
    parts = [part]
    return Stills(
        path, choices, [part.count], parts.__getitem__, ["the file"], times_of(parts), part.notes
    )


def times_of(parts: Sequence[Part], unbroken: bool = True) -> np.ndarray | None:
    """Seconds from the first frame: by the frames' own stamps if they rise all through, or else
    by an interval that all the parts share, if none is missing.
    """
    stamps = [part.stamps for part in parts if part.stamps is not None]
    if len(stamps) == len(parts):
        joined = np.concatenate(stamps)
        if np.isfinite(joined).all() and (np.diff(joined) > 0).all():
            return joined - joined[0]
    interval = parts[0].interval
    if interval and unbroken and all(part.interval == interval for part in parts):
        return np.arange(sum(part.count for part in parts)) * interval
    return None


def _kind(picture: Picture) -> str:
    rows, columns = picture.orientation.upright(picture.grey).shape
    return f"{columns}×{rows} at {8 * picture.grey.itemsize} bits"


def _in_colour(picture: Picture) -> Picture:
    """Encoders store a picture that happens to be grey as grey, amid colour ones."""
    grey = picture.grey
    return picture._replace(colour=Deferred((*grey.shape, 3), lambda: np.dstack([grey] * 3)))

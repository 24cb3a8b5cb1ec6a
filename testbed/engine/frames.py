"""A source's frames in the orders that passes need, in bounded memory."""

import sys
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from heapq import merge
from operator import attrgetter

import numpy as np

from rbfcore.window import read_only_copy
from testbed.model.source import Frame, Source, TruncatedError

CHUNK_BYTES = 128 << 20  # of decoded frames; going backward holds two such chunks at most

Progress = Callable[[int], None]  # called with the number of frames just read


def counted(frames: Iterable[Frame], progress: Progress | None) -> Iterator[Frame]:
    for frame in frames:
        yield frame
        if progress:
            progress(1)


def in_range(source: Source, frames: range, also: Iterable[int] = ()) -> Iterator[Frame]:
    """The frames of a range, and among them some that its step passes over."""
    stop = None if frames.stop == sys.maxsize else frames.stop
    asked = source.frames(frames.start, stop, frames.step)
    between = sorted(number for number in also if number not in frames)
    return merge(asked, source.pick(between), key=attrgetter("number")) if between else asked


def by_field(frames: Iterable[Frame], backward: bool = False) -> Iterator[Frame]:
    """Each frame, and of interlaced video each field."""
    for frame in frames:
        if frame.second_field is None:
            yield frame
        else:
            fields = frame, frame.second_field._replace(field=1)
            yield from reversed(fields) if backward else fields


def in_grey(frame: Frame) -> Frame:
    second = frame.second_field
    return frame._replace(colour=None, second_field=second and in_grey(second))


def _detached(frame: Frame, colour: bool) -> Frame:
    """A view would pin the decoder's buffers, which it keeps even after the view is gone."""
    if not (isinstance(frame.image, np.ndarray) or frame.second_field):
        return frame  # it is drawn on demand
    return _copied(frame, colour)


def _copied(frame: Frame, colour: bool) -> Frame:
    return frame._replace(
        image=read_only_copy(frame.image),
        colour=read_only_copy(frame.colour) if colour and frame.colour is not None else None,
        second_field=frame.second_field and _copied(frame.second_field, colour),
    )


def _frames_in(chunk_bytes: int, frame: Frame, colour: bool) -> int:
    rows, columns = frame.image.shape
    pictures = (4 if colour else 1) * (2 if frame.second_field else 1)
    return max(1, chunk_bytes // (pictures * rows * columns * frame.image[:1, :1].itemsize))


class FrameCache:
    """Any of some frames like `first`, in any order. They are read `megabytes` at a time."""

    def __init__(
        self,
        source: Source,
        numbers: Sequence[int],
        first: Frame,
        colour: bool,
        megabytes: int = 16,
    ) -> None:
        self._numbers = numbers
        self._size = size = _frames_in(megabytes << 20, first, colour)

        @lru_cache(3)
        def chunk(index: int) -> dict[int, Frame]:
            frames = {}
            with suppress(TruncatedError):  # a pass reports that on getting there
                for frame in source.pick(numbers[index * size : (index + 1) * size]):
                    frames[frame.number] = _detached(frame, colour)
            return frames

        self._chunk = chunk

    def get(self, number: int) -> Frame | None:
        return self._chunk(bisect_left(self._numbers, number) // self._size).get(number)


class History:
    """The frames that have gone by, to be had again from the newest back."""

    def __init__(self, source: Source, first: Frame, colour: bool) -> None:
        self._source, self._colour = source, colour
        self._numbers: list[int] = []
        self._recent: deque[Frame] = deque(maxlen=_frames_in(CHUNK_BYTES, first, colour))

    def recording(self, frames: Iterable[Frame], until: int) -> Iterator[Frame]:
        """The same frames. Each before frame `until` is remembered once the next is asked for."""
        for frame in frames:
            yield frame
            if frame.number < until:
                self._numbers.append(frame.number)
                self._recent.append(_detached(frame, self._colour))

    def back_to(self, number: int) -> Iterator[Frame]:
        """Those still held, and then the others read again by chunks."""
        yield from reversed(self._recent)
        first, size = bisect_left(self._numbers, number), self._recent.maxlen or 1
        for end in range(len(self._numbers) - len(self._recent), first, -size):
            numbers = self._numbers[max(first, end - size) : end]
            chunk = [_detached(frame, self._colour) for frame in self._source.pick(numbers)]
            while chunk:
                yield chunk.pop()

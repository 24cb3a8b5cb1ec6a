"""Keyframes whose frame numbers are known, so that a pass can begin at one of them."""

from array import array
from bisect import bisect_right
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from testbed.footage.container import format_has, open_stream
from testbed.footage.decoding import packets

MAX_REORDER = 32  # no codec shows a frame further than this from where it is stored
SPACING = 32  # a seek costs about as much as decoding this many frames

_number = attrgetter("number")


class Keyframe(NamedTuple):
    number: int
    pts: int  # by which the frame is recognised after a seek
    ticks: int  # its time from frame 0, in the stream's time base


class Keyframes:
    """Where each packet is one frame (`countable`), reading packets numbers the keyframes with
    no decoding. Elsewhere only decoding can, so passes note the keyframes that they meet.
    """

    def __init__(self, path: Path, first_pts: int | None, countable: bool) -> None:
        self._path = path
        self._first_pts = first_pts
        self._countable = countable
        self._known: list[Keyframe] = []
        self._stamps = np.empty((0, 2), np.int64)  # pts and dts, rising
        self._surveyed = 0.0  # packets

    def note(self, number: int, pts: int, ticks: int) -> None:
        """Remember a keyframe that a pass has decoded."""
        if not self._countable and number >= SPACING + (
            self._known[-1].number if self._known else 0
        ):
            self._known.append(Keyframe(number, pts, ticks))

    def shortcut(self, position: int, wanted: int) -> Keyframe | None:
        """The last known keyframe up to `wanted`, if seeking it beats decoding from `position`."""
        if wanted - position < SPACING:
            return None
        if wanted + MAX_REORDER > self._surveyed:
            self._survey(2 * (wanted + MAX_REORDER))
        before = bisect_right(self._known, wanted, key=_number)
        if before and self._known[before - 1].number - position >= SPACING:
            return self._known[before - 1]
        return None

    def numbers(self, until: int) -> list[int]:
        """Of those that are known up to this frame, with no decoding."""
        self.shortcut(0, until)
        return [each.number for each in self._known if each.number <= until]

    def approaches(self, keyframe: Keyframe) -> list[int]:
        """Timestamps to seek in turn. Containers differ in which they go by, some overshoot, and
        a keyframe that only begins a gradual refresh can be decoded only from an earlier one.
        """
        before = np.searchsorted(self._stamps[:, 0], keyframe.pts, "right")
        nearest = self._stamps[max(0, before - 3) : before][::-1]
        return list(dict.fromkeys(nearest.ravel().tolist()))

    def _survey(self, count: int) -> None:
        """Read the first `count` packets' timestamps."""
        shown, keys = array("q"), array("q")
        read = 0
        with open_stream(self._path) as stream, suppress(av.FFmpegError):
            # Where time may start again later in the file, a seek could land in the wrong part.
            whole = format_has(stream, av.format.Flags.ts_discont)
            for packet in islice(packets(stream), None if whole else count):
                read += 1
                if packet.pts is None:
                    continue
                if not packet.is_discard:  # trimmed off by an edit list
                    shown.append(packet.pts)
                if packet.is_keyframe:
                    keys.extend((packet.pts, packet.pts if packet.dts is None else packet.dts))
        self._surveyed = count if read == count else np.inf
        self._stamps = np.array(keys).reshape(-1, 2)
        times = np.sort(shown)
        if (
            self._first_pts is None
            or (np.diff(self._stamps[:, 0]) <= 0).any()
            or (np.diff(times) == 0).any()
        ):
            self._stamps = self._stamps[:0]  # timestamps don't tell frames apart
        elif self._countable:
            times = times[times >= self._first_pts]
            numbers = np.flatnonzero(np.isin(times, self._stamps[:, 0]))
            self._known = [
                Keyframe(number, pts, pts - self._first_pts)
                for number, pts in zip(numbers.tolist(), times[numbers].tolist(), strict=True)
            ]

"""Packets to frames in display order, stopping at the first sign of damage."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

import av
from av.packet import Packet
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from testbed.footage.container import container_of, is_cut_short

CUT_SHORT = "the file is cut short"
DAMAGED = "the video is damaged or cut short there"
_MARKER_SIZE = 16  # bytes; a packet this small may only mark the end of the stream


class DamageError(Exception):
    """The next frame can't be had. The message says why."""


def packets(stream: VideoStream) -> Iterator[Packet]:
    """The stream's packets from the next keyframe on; a recording may begin between two."""
    filled = (packet for packet in container_of(stream).demux(stream) if packet.size)
    return dropwhile(lambda packet: not packet.is_keyframe, filled)


def decode(path: Path, stream: VideoStream, countable: bool = False) -> Iterator[VideoFrame]:
    """The frames from where the stream stands. `DamageError` follows the last good one.

    A decoder may drop a damaged frame without a word, which would renumber all that follow.
    Where each packet is one frame (`countable`), that is noticed too.
    """
    sent: deque[int] = deque(maxlen=64)  # more timestamps than a decoder holds frames
    last = math.inf
    try:
        for frame in _decode_and_drain(path, stream, sent):
            now = frame.pts
            dropped = now is not None and any(last < pts < now for pts in sent)
            if frame.is_corrupt or (countable and dropped):
                raise DamageError(DAMAGED)
            last = math.inf if now is None or frame.interlaced_frame else now
            yield frame
    except av.FFmpegError as error:
        raise DamageError(DAMAGED) from error
    if countable and any(last < pts for pts in list(sent)[-8:]):
        raise DamageError(DAMAGED)


def _decode_and_drain(path: Path, stream: VideoStream, sent: deque[int]) -> Iterator[VideoFrame]:
    decoder = stream.cctx
    previous = None
    try:
        for packet in _whole_packets(path, stream):
            if packet.pts is not None and packet.size > _MARKER_SIZE and not packet.is_discard:
                sent.append(packet.pts)
            for previous in decoder.decode(packet):
                yield previous
    except DamageError:
        # The decoder still holds good frames, but one that follows a lost B-frame has no number.
        for frame in decoder.decode(None):
            if decoder.has_b_frames and previous is not None and not _adjacent(previous, frame):
                break
            yield (previous := frame)
        raise
    yield from decoder.decode(None)


def _whole_packets(path: Path, stream: VideoStream) -> Iterator[Packet]:
    # These formats hand over a last packet that lacks its end as if it were whole.
    unflagged = stream.container.format.name in ("mpegts", "gif")
    last = None
    try:
        for packet in packets(stream):
            if last is not None:
                yield last
            if packet.is_corrupt:
                raise DamageError(CUT_SHORT if is_cut_short(path, stream) else DAMAGED)
            last = packet
    except av.FFmpegError as error:
        raise DamageError(DAMAGED) from error
    cut = is_cut_short(path, stream)
    if last is not None and not (cut and unflagged):
        yield last
    if cut:
        raise DamageError(CUT_SHORT)


def _adjacent(earlier: VideoFrame, later: VideoFrame) -> bool:
    if earlier.pts is None or later.pts is None:
        return False
    return 0 < later.pts - earlier.pts < 1.5 * earlier.duration

"""A video or a GIF, read through FFmpeg."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import chain, islice, pairwise
from pathlib import Path

import av
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from rbfcore.errors import InputError
from testbed.footage.base import SAMPLED_PLACES, Footage, check_size
from testbed.footage.choices import Choices, choose, choose_primary
from testbed.footage.combing import frames_to_sample
from testbed.footage.container import container_of, format_has, open_stream
from testbed.footage.decoding import DamageError, decode
from testbed.footage.field_flags import FieldFlags, stream_order
from testbed.footage.keyframes import MAX_REORDER, Keyframe, Keyframes
from testbed.footage.pixels import Pixels
from testbed.io.reading import reading
from testbed.model.source import Frame

# Frames with their numbers, and their times from frame 0 in the stream's time base.
Pass = Generator[tuple[int, int, VideoFrame]]
_LARGE_FRAME = 900_000  # pixels; 720p is over it


class Video(Footage):
    def __init__(self, path: Path, choices: Choices) -> None:
        super().__init__(path, choices)
        choose(path, "series", choices.series, [""])
        with open_stream(path) as stream:
            check_size(path, stream.cctx.width, stream.cctx.height)
            stream.cctx.thread_type = "SLICE"  # frame threads decode several to give the first
            frames = decode(path, stream)
            try:
                first = next(frames, None)
            except DamageError as damage:
                raise self._truncated(0, damage) from damage
            if first is None:
                raise InputError(f"{path} holds no frame that can be decoded")
            bare = format_has(stream, av.format.Flags.no_timestamps)
            self._has_times = first.pts is not None and not bare
            self._by_dts = _stamped_as_stored(stream, first, frames)
            self._tick = float(stream.time_base or 0)
            # The last frames out of the decoder have no dts, and an AVI's own durations are one
            # tick, however many empty ticks pad each frame.
            rate = stream.guessed_rate if self._by_dts and self._tick else None
            self._period = round(1 / (rate * self._tick)) if rate else 0
            self.expected_frames = _expected_frames(stream)
            self._declared_order = stream_order(stream)
            # Some codecs have no flag of their own, and leave it to the container.
            self._stream_order = None if first.interlaced_frame else self._declared_order
            self._opens_flagged = bool(first.interlaced_frame or self._stream_order)
            aspect = float(stream.sample_aspect_ratio or 1)
            self._countable = not self._by_dts and _one_frame_a_packet(stream, first)
        check_size(path, first.width, first.height)
        self._keyframes = Keyframes(
            self._location, first.pts if self._has_times else None, self._countable
        )
        self._pixels = Pixels(first, path)
        self._primary = choose_primary(path, choices.channel, self._pixels.coloured)
        turned = self._pixels.orientation.transposed
        self.shape = (first.width, first.height) if turned else (first.height, first.width)
        self.pixel_aspect = 1 / aspect if turned else aspect

    def quick_frames(self, until: int) -> list[int]:
        return self._keyframes.numbers(until)

    def _read(self, numbers: Iterable[int]) -> Iterator[Frame]:
        converter, flags = VideoReformatter(), FieldFlags(self._stream_order)
        decoded, position, tried = self._from_start(), 0, None
        with reading(self.path, "video"):
            try:
                for wanted in numbers:
                    keyframe = self._keyframes.shortcut(position, wanted)
                    if keyframe not in (None, tried) and (jump := self._from_keyframe(keyframe)):
                        decoded.close()
                        decoded, position = jump, keyframe.number
                    tried = keyframe
                    for number, ticks, frame in decoded:
                        position = number + 1
                        if number == wanted:
                            picture = self._pixels(frame, converter)
                            time = ticks * self._tick if self._has_times else None
                            yield self._frame(number, picture, time, flags.order(frame))
                            break
                    else:
                        return
            except DamageError as damage:
                raise self._truncated(position, damage) from damage
            finally:
                decoded.close()

    def _samples(self) -> Iterator[list[np.ndarray]]:
        """Each run begins at a keyframe, so that nothing is decoded only to be passed over."""
        converter, flags = VideoReformatter(), FieldFlags(self._stream_order)
        count, seen = frames_to_sample(self.shape), set()
        # Damage is for a pass to report, when it gets there.
        with open_stream(self._location) as stream, suppress(DamageError, av.FFmpegError):
            stream.cctx.thread_type = "SLICE"
            container = container_of(stream)
            # Large frames are costly, so one place must do where only a note depends on it.
            large = self.shape[0] * self.shape[1] > _LARGE_FRAME and not self._opens_flagged
            for share in SAMPLED_PLACES[1:2] if large and self._has_times else SAMPLED_PLACES:
                if share:
                    start, length = container.start_time or 0, container.duration or 0
                    container.seek(start + int(share * length))
                frames = decode(self._location, stream)
                first = next(frames, None)
                if first is None or first.pts in seen:
                    continue
                seen.add(first.pts)
                run = [first, *islice(frames, count - 1)]
                self._flags_seen.update(filter(None, map(flags.order, run)))
                yield [self._pixels(frame, converter).grey for frame in run]

    @cached_property
    def _own_period(self) -> float | None:
        """A frame's own duration won't do: where each field is a packet, it is one field's."""
        ticks = []
        with closing(self._from_start()) as frames, suppress(DamageError):
            for _, tick, _ in islice(frames, 4):
                ticks.append(tick)
        steps = [later - earlier for earlier, later in pairwise(ticks) if later > earlier]
        return min(steps) * self._tick if steps and self._has_times else None

    def _from_start(self) -> Pass:
        with open_stream(self._location) as stream:
            yield from self._count(decode(self._location, stream, self._countable), 0, 0)

    def _from_keyframe(self, keyframe: Keyframe) -> Pass | None:
        """A pass that stands at the keyframe, or None where no seek finds that very frame."""
        for timestamp in self._keyframes.approaches(keyframe):
            attempt = self._seek(timestamp, keyframe)
            with suppress(StopIteration, DamageError, av.FFmpegError):
                return _prepend(next(attempt), attempt)
        return None

    def _seek(self, timestamp: int, keyframe: Keyframe) -> Pass:
        with open_stream(self._location) as stream:
            container_of(stream).seek(timestamp, stream=stream)
            frames = decode(self._location, stream, self._countable)
            beyond = 0
            for frame in frames:
                if frame.pts == keyframe.pts:
                    yield from self._count(chain([frame], frames), keyframe.number, keyframe.ticks)
                    return
                beyond += frame.pts is None or frame.pts > keyframe.pts
                if beyond > (MAX_REORDER if self._by_dts else 0):
                    return

    def _count(self, frames: Iterator[VideoFrame], first_number: int, ticks: int) -> Pass:
        """Number and time the frames, the first of which is at `ticks`."""
        previous, duration = None, 0
        for number, frame in enumerate(frames, first_number):
            stamp = frame.dts if self._by_dts else frame.pts
            # A missing stamp, or a clock that starts again where recordings were joined,
            # puts the frame right after the one before it.
            step = duration
            if stamp is not None and previous is not None and stamp >= previous:
                step = stamp - previous
            ticks += step
            previous = stamp if stamp is not None or previous is None else previous + step
            duration = self._period or frame.duration or step
            if frame.key_frame and frame.pts is not None:
                self._keyframes.note(number, frame.pts, ticks)
            yield number, ticks, frame


def _prepend(first: tuple[int, int, VideoFrame], rest: Pass) -> Pass:
    with closing(rest):
        yield first
        yield from rest


def _one_frame_a_packet(stream: VideoStream, first: VideoFrame) -> bool:
    """Interlaced video may store each field apart, and some codecs have packets with no picture."""
    codec = stream.cctx.codec
    if codec.intra_only or codec.canonical_name == "ffv1":
        return True
    # Program streams leave many packets without a timestamp.
    stamped = stream.container.format.name != "mpeg"
    regular = codec.canonical_name in ("h264", "hevc", "av1", "vp9", "mpeg2video")
    return stamped and regular and not first.interlaced_frame


def _stamped_as_stored(stream: VideoStream, first: VideoFrame, rest: Iterator[VideoFrame]) -> bool:
    """Whether timestamps follow the order of storage, which B-frames make differ from display.

    AVI and ASF have no others, and careless muxers write them to any container.
    """
    if not stream.cctx.has_b_frames:
        return False
    if stream.container.format.name in ("avi", "asf"):
        return True
    if first.pts is None or first.dts is None or first.dts <= first.pts:
        return False
    with suppress(DamageError):
        stamps = (frame.pts for frame in islice(rest, MAX_REORDER) if frame.pts is not None)
        return any(later < earlier for earlier, later in pairwise(stamps))
    return False


def _expected_frames(stream: VideoStream) -> int | None:
    seconds = (container_of(stream).duration or 0) / av.time_base
    return max(0, stream.frames or round(seconds * (stream.average_rate or 0))) or None

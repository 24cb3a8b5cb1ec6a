"""The size of a video that is packed in an archive with its marks."""

from contextlib import suppress
from typing import NamedTuple

from testbed.io.archive import Archive, ArchiveError

_MAX_BYTES = 2**31  # it is streamed, so this bounds only the time
_NO_OTHER_FILE = {"protocol_whitelist": "none"}  # as a playlist would open


class PackedVideo(NamedTuple):
    shape: tuple[int, int]
    pixel_aspect: float
    calibration: None = None
    expected_frames: None = None


def packed_video(archive: Archive, name: str) -> PackedVideo | None:
    """None where it is absent or can't be decoded, which does the marks no harm."""
    import av  # slow to import, and only this format needs it

    with (
        suppress(ArchiveError, av.FFmpegError),
        archive.open(name, _MAX_BYTES) as file,
        av.open(file, "r", container_options=_NO_OTHER_FILE) as container,
    ):
        for stream in container.streams.video:
            aspect = float(stream.sample_aspect_ratio or 1)
            for frame in container.decode(stream):
                if frame.rotation % 180:
                    return PackedVideo((frame.width, frame.height), 1 / aspect)
                return PackedVideo((frame.height, frame.width), aspect)
    return None

"""Opening a video file, and telling from its bytes whether it was cut short."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.stream import VideoStream

from rbfcore.errors import InputError
from testbed.footage.base import MAX_PIXELS
from testbed.io.suffixes import PICTURE_SUFFIXES

# Formats that hold their own pictures. Playlists, which open other files, are not among them.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,mxf,asf,flv,ogg,nut,ivf,dv,rm,wtv,dhav,cine,ser,gif,apng,"
    "yuv4mpegpipe,h264,hevc,m4v,mpegvideo,mjpeg,obu"
)
# Decoders count rows and columns of padding too. The exact limit is checked on opening.
_DECODER_LIMIT = {"max_pixels": str(MAX_PIXELS + MAX_PIXELS // 16)}


@contextmanager
def open_stream(path: Path) -> Iterator[VideoStream]:
    """The file's main video stream, set to decode on every core."""
    only_this_file = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
    try:
        container = av.open(
            f"file:{path.absolute()}", container_options=only_this_file, options=_DECODER_LIMIT
        )
    except (av.error.InvalidDataError, av.error.ArgumentError, EOFError) as error:
        raise InputError(f"{path} {_why_no_video(path)}") from error
    with container:
        stream = container.streams.best("video")
        if not isinstance(stream, VideoStream) or stream.disposition & Disposition.attached_pic:
            raise InputError(f"{path} holds no video")
        if stream.cctx is None:
            raise InputError(f"{path}: there is no decoder for its video; convert it to H.264")
        stream.cctx.options = dict(_DECODER_LIMIT)
        stream.cctx.thread_type = "AUTO"
        yield stream


def _why_no_video(path: Path) -> str:
    if zipfile.is_zipfile(path):
        return "is a zip archive: unzip it, and name the video or the folder of images in it"
    if path.suffix.lower() in PICTURE_SUFFIXES - {".gif"}:
        return f"is a single picture: name the folder that holds the frames, {path.parent}/"
    return (
        "is not a video, a TIFF stack or a folder of images, or it is cut short "
        "or damaged beyond reading"
    )


def container_of(stream: VideoStream) -> InputContainer:
    return cast(InputContainer, stream.container)


def format_has(stream: VideoStream, flag: Flags) -> bool:
    return flag in Flags(stream.container.format.flags)


def is_cut_short(path: Path, stream: VideoStream) -> bool:
    """Whether a file that has been read to its end lacks bytes that it promised.

    FFmpeg ends such a file without a word, and the header's count and duration prove nothing.
    """
    size = path.stat().st_size
    with path.open("rb") as file:
        match stream.container.format.name.split(",")[0]:
            case "mov":
                return any(entry.pos + entry.size > size for entry in stream.index_entries)
            case "matroska":
                return _matroska_end(file) > size
            case "avi":
                return _riff_end(file) > size
            case "mpegts":
                return _ends_within_packet(file, size)
            case "gif":
                file.seek(max(0, size - 64))
                return b"\0;" not in file.read()  # the trailer, which padding may follow
    return False


def _matroska_end(file: BinaryIO) -> int:
    """Where the segment, which follows the header, says that it ends; 0 for a live recording."""
    for _ in ("header", "segment"):
        first = file.read(5)[-1]  # after the element's name, its length begins with its own width
        width = 9 - first.bit_length()
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(bytes([first]) + file.read(width - 1)) & unknown
        if length == unknown:
            return 0
        end = file.tell() + length
        file.seek(min(end, os.fstat(file.fileno()).st_size))
    return end


def _riff_end(file: BinaryIO) -> int:
    """Where the last of an AVI's parts says that it ends."""
    end = 0
    while (head := file.read(8)).startswith(b"RIFF") and head[4:] != b"\xff" * 4:
        end += 8 + int.from_bytes(head[4:], "little")
        file.seek(end + end % 2)
    return end


def _ends_within_packet(file: BinaryIO, size: int) -> bool:
    """A transport stream is all packets of one size, each of which begins with 'G'."""
    file.seek(max(0, size - 3 * 204))
    tail = file.read()[::-1]
    layouts = ((188, 188), (188, 192), (204, 204))  # the last 'G' from the end, and the spacing
    return not any(tail[last - 1 :: spacing][:3] == b"GGG" for last, spacing in layouts)

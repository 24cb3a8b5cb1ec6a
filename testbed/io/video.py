"""Writing H.264 video."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import av.filter
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

_THREADS = 4  # the encoder's output depends on their number, so it is the same everywhere
_NO_COLOUR = 128


def encode(
    path: Path, pictures: Iterable[np.ndarray], fps: float, crf: float, preset: str = "veryfast",
    interlace: str = "no",
) -> None:  # fmt: skip
    """Write 8-bit pictures, grey or RGB, at a steady rate. Grey keeps its levels and its size.

    Woven pictures are flagged with their first field, "top" or "bottom".
    """
    converter, woven = VideoReformatter(), interlace != "no"
    frames: Iterator[av.VideoFrame] = (
        _video_frame(picture, converter, woven) for picture in pictures
    )
    frames = _flagged(frames, interlace) if woven else frames
    first = next(frames)
    rate = Fraction(fps).limit_denominator(1001)
    # The usual scale is milliseconds, which would round away a high-speed clip's last frames.
    timescale = {"movie_timescale": str(rate.numerator)}
    with av.open(f"file:{path}", "w", container_options=timescale) as container:
        options = {"crf": f"{crf:g}", "preset": preset}
        if woven:
            options |= {"flags": "+ildct+ilme", "x264-params": f"{interlace[0]}ff=1"}
        stream = container.add_stream("libx264", rate, options)
        codec = stream.cctx
        codec.width, codec.height, codec.pix_fmt = first.width, first.height, first.format.name
        codec.color_range, codec.colorspace = first.color_range, first.colorspace
        codec.thread_type, codec.thread_count = "FRAME", _THREADS
        for number, frame in enumerate(chain([first], frames)):
            frame.pts, frame.time_base = number, 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _flagged(frames: Iterator[av.VideoFrame], first_field: str) -> Iterator[av.VideoFrame]:
    """PyAV can't set a frame's field order, but a filter can."""
    first, graph = next(frames), av.filter.Graph()
    size = f"{first.width}x{first.height}"
    graph.link_nodes(
        graph.add("buffer", video_size=size, pix_fmt=first.format.name, time_base="1"),
        graph.add("setfield", "tff" if first_field == "top" else "bff"),
        graph.add("buffersink"),
    ).configure()
    for frame in chain([first], frames):
        graph.vpush(frame)
        yield graph.vpull()


def _video_frame(picture: np.ndarray, converter: VideoReformatter, woven: bool) -> av.VideoFrame:
    rows, columns = picture.shape[:2]
    # Every player takes halved colour planes, but they need even sides.
    layout = "yuv444p" if rows % 2 or columns % 2 else "yuv420p"
    if woven and layout == "yuv420p" and (picture.ndim == 3 or rows % 4):
        layout = "yuv422p"  # which keeps the fields' colours apart
    if picture.ndim == 3:
        return converter.reformat(
            av.VideoFrame.from_numpy_buffer(picture, "rgb24"),
            format=layout,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
    # Fill the planes directly: a conversion would squeeze the levels into 16 to 235.
    frame = av.VideoFrame(columns, rows, layout)
    frame.color_range = ColorRange.JPEG
    luma, *colour = (np.frombuffer(memoryview(plane), np.uint8) for plane in frame.planes)
    luma.reshape(rows, -1)[:, :columns] = picture
    for plane in colour:
        plane[:] = _NO_COLOUR
    return frame

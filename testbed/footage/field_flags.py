"""Which field a video says is first in time."""

from av.filter import Graph
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

# FFmpeg's TT, BB, TB and BT. Its muxers and decoders take the first letter for the first in time.
_ORDERS = {2: "top", 3: "bottom", 4: "top", 5: "bottom"}


def stream_order(stream: VideoStream) -> str | None:
    return _ORDERS.get(stream.cctx.field_order)


class FieldFlags:
    """Reads each frame's own flags, as they may change along a file."""

    def __init__(self, unflagged: str | None) -> None:
        self._unflagged = unflagged
        self._graph: Graph | None = None

    def order(self, frame: VideoFrame) -> str | None:
        if not frame.interlaced_frame:
            return self._unflagged
        # PyAV does not show the order, but a filter can select frames by it.
        if self._graph is None:
            self._graph = graph = Graph()
            graph.threads = 1
            graph.link_nodes(
                graph.add(
                    "buffer",
                    video_size=f"{frame.width}x{frame.height}",
                    pix_fmt=frame.format.name,
                    time_base="1",
                ),
                graph.add("select", "eq(interlace_type,TOPFIRST)"),
                graph.add("buffersink"),
            ).configure()
        self._graph.vpush(frame)
        try:
            self._graph.vpull()
        except BlockingIOError:
            return "bottom"
        return "top"

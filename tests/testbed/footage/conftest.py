from fractions import Fraction

import av
import numpy as np
import pytest

WIDTH, HEIGHT, BITS = 100, 64, 10  # a width that decoders pad


def flagged(frame, first_field):
    graph = av.filter.Graph()
    size = f"{frame.width}x{frame.height}"
    source = graph.add("buffer", video_size=size, pix_fmt=frame.format.name, time_base="1")
    marker = graph.add("setfield", f"{first_field[0]}ff")
    graph.link_nodes(source, marker, graph.add("buffersink")).configure()
    graph.vpush(frame)
    return graph.vpull()


class Clips:
    """Writes videos whose frames show their own numbers, as ten black or white bars."""

    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def picture(number):
        bars = np.repeat([200 if number >> bit & 1 else 40 for bit in range(BITS)], WIDTH // BITS)
        picture = np.tile(bars, (HEIGHT, 1)).astype(np.uint8)
        picture[HEIGHT // 2 :] = np.random.default_rng(number).integers(90, 130, (HEIGHT // 2, 1))
        return picture

    @staticmethod
    def shown(frame):
        bars = frame.image[HEIGHT // 4, WIDTH // BITS // 2 :: WIDTH // BITS]
        return sum(1 << bit for bit, level in enumerate(bars) if level > 120)

    def write(self, name, ticks, codec="libx264", options=None, muxing=None, **settings):
        """One frame at each of the ticks, which are twenty-fifths of a second."""
        path = self.folder / name
        pictures, turn = settings.pop("pictures", None), settings.pop("turn", None)
        field = settings.pop("field", None)
        with av.open(f"file:{path}", "w", options=muxing) as container:
            stream = container.add_stream(codec, rate=25, options=options)
            settings = {"width": WIDTH, "height": HEIGHT, "pix_fmt": "yuv420p"} | settings
            for setting, value in settings.items():
                setattr(stream.cctx, setting, value)
            if turn:
                stream.set_display_rotation(*turn)
            for number, tick in enumerate(ticks):
                picture = self.picture(number) if pictures is None else pictures[number]
                depth = "gray" if picture.dtype == np.uint8 else "gray16le"
                frame = av.VideoFrame.from_ndarray(picture, depth)
                frame = flagged(frame, field) if field else frame
                frame.pts, frame.time_base = tick, Fraction(1, 25)
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        return path


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return Clips(tmp_path_factory.mktemp("clips"))

"""H.264 as a live link codes it: each picture from those before it, and from none after."""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import StreamEffect
from testbed.effects.declarations import FIXED, Calm

_RATE = 30  # x264 spends fewer bits on briefer frames, and the setting should mean one thing


class Compression(StreamEffect):
    class Settings:
        compression: Annotated[float, Calm(0, "compression", (18, 35)), FIXED] = Field(
            default=0, ge=0, le=51, description="H.264's rate factor; 0 is none, 23 usual"
        )
        keyframes: Annotated[int, Calm(30, "key frames", (1, 128), needs="camera.compression")] = (
            Field(default=30, ge=1, le=300, description="frames between key frames")
        )

    @property
    def period(self) -> int:
        return self.setup.value("camera.keyframes", 0)

    def start(self, channels: int) -> Callable[[np.ndarray], np.ndarray]:
        import av
        from av.video.reformatter import VideoReformatter

        rows, columns = self.setup.shape
        given, coded = ("gray", "gray") if channels == 1 else ("rgb24", "yuv420p")
        encoder, decoder = (
            av.CodecContext.create("libx264", "w"),
            av.CodecContext.create("h264", "r"),
        )
        # Halved colour planes need even sides.
        encoder.width, encoder.height = columns + columns % 2, rows + rows % 2
        encoder.pix_fmt, encoder.time_base = coded, Fraction(1, _RATE)
        encoder.framerate, encoder.gop_size = Fraction(_RATE), self.period
        crf = f"{self.setup.value('camera.compression', 0):f}"
        encoder.options = {"crf": crf, "preset": "veryfast", "tune": "zerolatency"}
        # With more threads the pictures would depend on the machine, and come out late.
        encoder.thread_count = decoder.thread_count = 1
        to_coded, to_given = VideoReformatter(), VideoReformatter()

        def code(pixels: np.ndarray) -> np.ndarray:
            even = np.pad(pixels, ((0, rows % 2), (0, columns % 2), (0, 0)), "edge")
            frame = av.VideoFrame.from_ndarray(even[:, :, 0] if channels == 1 else even, given)
            (packet,) = encoder.encode(to_coded.reformat(frame, format=coded))
            (decoded,) = decoder.decode(packet)
            if channels == 1:  # a conversion might stretch the levels
                plane = decoded.planes[0]
                luma = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1, 1)
                return luma[:rows, :columns].copy()
            return to_given.reformat(decoded, format=given).to_ndarray()[:rows, :columns]

        return code

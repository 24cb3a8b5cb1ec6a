"""Tracks with no reference on one screen: the verdicts, and uncertainty by frame."""

from itertools import cycle

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from reports.terminal.plot import Strip, round_up
from reports.terminal.screen import COLOURS, plain
from reports.tracks import advice, reviews, track_verdicts
from reports.words import subtitle
from testbed.model.run import Run
from testbed.model.track import Status

_PLOT_ROWS = 8  # shared among the points


def track_report(run: Run, width: int = 80) -> RenderableType:
    found = reviews(run)
    parts: list[RenderableType] = [plain(line, "bold") for line in track_verdicts(run, found)]
    parts += [*map(plain, advice(found)), plain(subtitle(run), "dim"), ""]
    strip = Strip(run.frames[0], run.frames[-1], min(width, 120))
    for (name, track), colour in zip(run.tracks.items(), cycle(COLOURS)):
        key = (
            "   | marked   x lost" + "   ~ hidden" * bool(found[name].hidden) + "   ▲ worth a mark"
        )
        parts.append(
            Text.assemble(plain(name, f"bold {colour}"), ": uncertainty, px", (key, "dim"))
        )
        high = round_up(max(np.nanmax(track.uncertainty, initial=0), 0.5))
        height = max(_PLOT_ROWS // len(found), 3)
        parts += strip.panel([(run.frames, track.uncertainty, colour)], 0, high, height)
        kinds = [
            (run.frames[track.status == Status.LOST].tolist(), "x", "red"),
            (run.frames[track.status == Status.HIDDEN].tolist(), "~", "dim"),
            (run.frames[track.status == Status.MARKED].tolist(), "|", colour),
            (found[name].frames_to_mark, "▲", "bold"),
        ]
        parts.append(strip.markers(kinds))
    return Group(*parts, strip.axis("frame"))

"""Tracks with no reference on one screen: the verdicts, and uncertainty by frame."""

from itertools import cycle

import numpy as np
from rich.console import Group, RenderableType

from reports.terminal.plot import Scale, Strip
from reports.terminal.screen import COLOURS, plain
from reports.terminal.titles import panel_title, peak
from reports.tracks import advice, reviews, track_verdicts
from reports.units import units_sentences
from reports.words import subtitle
from testbed.measures.error import ERROR_CAP
from testbed.model.run import Run
from testbed.model.track import Status

_PLOT_ROWS, _LEAST_ROWS = 8, 4  # for all the points, and for each
_LEAST_TOP = 0.5  # pixels, so that a sure track lies low


def track_report(run: Run, width: int = 80) -> RenderableType:
    found = reviews(run)
    parts: list[RenderableType] = [plain(line, "bold") for line in track_verdicts(run, found)]
    parts += [*map(plain, advice(found) + units_sentences(run)), plain(subtitle(run), "dim"), ""]
    uncertainties = [track.uncertainty for track in run.tracks.values()]
    rows = max(_PLOT_ROWS // len(found), _LEAST_ROWS)
    scale = Scale.fitting([*uncertainties, np.array([_LEAST_TOP])], rows, ERROR_CAP)
    strip = Strip(run.frames[0], run.frames[-1], width, scale)
    for (name, track), colour in zip(run.tracks.items(), cycle(COLOURS)):
        key = ["| marked", "x lost", *["~ hidden"] * bool(found[name].hidden), "▲ worth a mark"]
        key += peak(scale, track.uncertainty)
        parts += panel_title(name, colour, "uncertainty, px", key, width)
        parts += strip.curve(run.frames, track.uncertainty, colour)
        kinds = [
            (run.frames[track.status == Status.LOST].tolist(), "x", "red"),
            (run.frames[track.status == Status.HIDDEN].tolist(), "~", "dim"),
            (run.frames[track.status == Status.MARKED].tolist(), "|", colour),
            (found[name].frames_to_mark, "▲", "bold"),
        ]
        parts.append(strip.markers(kinds))
    return Group(*parts, strip.axis("frame"))

"""What the page of a run, or of a track, shows."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rbfcore.levels import Levels
from rbfcore.tracker import Neuron
from reports.display import CLOSE_UP, CloseUp, close_ups, levels_through, positions, shown
from reports.events import placed_events
from reports.figures.run import along, draw_panels, draw_path, in_plane
from reports.marks import looks
from reports.page.parts import changed_settings, figure_address, picture_address, table_cells
from reports.run_tables import run_tables
from reports.tracks import advice, reviews, track_verdicts
from reports.trend_words import trend_sentences
from reports.words import pixels, subtitle, verdicts
from testbed.measures.error import errors, scores
from testbed.model.run import Run
from testbed.model.source import Source
from testbed.model.track import Status

MOST_PATCHES = 600  # keeps the page to about 2 MB, however long the run
MOST_NEURONS = 120  # likewise, shared among the tracks
MOST_EVENTS = 24  # that get a button


def run_content(run: Run, source: Source | None) -> dict[str, Any]:
    scored = run.has_reference
    if scored:
        found = scores(run)
        words = {"verdicts": trend_sentences(found) + verdicts(run, found), "notes": []}
        tables = [table_cells(table) for table in run_tables(run, found, details=True)]
        moments = _onsets_and_peaks(run)
    else:
        reviewed = reviews(run)
        words = {"verdicts": track_verdicts(run, reviewed), "notes": advice(reviewed)}
        tables = []
        moments = [
            (name, "worth a mark", frame)
            for name, each in reviewed.items()
            for frame in each.frames_to_mark[: 3 if len(reviewed) == 1 else 1]
        ]
    words["notes"] += run.notes
    views, neurons = close_ups(run), _neurons(run)
    events = placed_events(run)[:MOST_EVENTS]
    wanted = [frame for *_, frame in moments] + [event.first for event in events]
    wanted += [neuron["frame"] for each in neurons for neuron in each["shown"]]
    rows = _slider_rows(run, wanted, max(MOST_PATCHES // len(views), 2))
    plots, cursors = _plots(run, views, rows)
    return words | plots | {
        "subtitle": subtitle(run),
        "tables": tables,
        "scored": scored,
        "colours": {n: k.colour for n, k in looks(run.tracks).items()},
        "moments": moments,
        "events": events,
        "neurons": neurons,
        "has_footage": source is not None,
        "thinned": len(rows) < len(run.frames),
        "settings": changed_settings(run.scenario),
        "data": _slider_data(run, source, views, rows) | cursors,
    }  # fmt: skip


def _onsets_and_peaks(run: Run) -> list[tuple[str, str, int]]:
    """Frames worth a look: whose, why, and which."""
    moments = []
    for name, score in scores(run).items():
        for why, onset in (("onset", score.onset), ("drift onset", score.drift_onset)):
            if onset.frame is not None:
                moments.append((name, why, onset.frame))
        if score.max is not None:
            moments.append((name, "worst", int(run.frames[np.nanargmax(errors(run, name).error)])))
    return moments


def _slider_rows(run: Run, wanted: list[int], most: int) -> np.ndarray:
    """Every row, or as many as fit, evenly spread, and those of the frames that the page names."""
    even = np.linspace(0, len(run.frames) - 1, min(len(run.frames), most)).round().astype(int)
    return np.union1d(even, np.flatnonzero(np.isin(run.frames, wanted[:most])))


def _plots(
    run: Run, views: list[CloseUp], rows: np.ndarray
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The plots, and where the slider's cursors go on them, as shares of their sides."""
    over_frames = Figure(figsize=(8, 5.2), layout="constrained")
    in_picture = Figure(figsize=(8, 4), layout="constrained")
    panels = draw_panels(over_frames, run)
    path = in_picture.subplots()
    draw_path(path, run)
    # Saving settles the layout, so it comes before the places are read.
    plots = {"panels": figure_address(over_frames), "path": figure_address(in_picture)}
    cursors = {
        "cursor": _shares(panels[0], np.c_[along(run)[rows], np.zeros(len(rows))])[:, 0].tolist(),
        "cursorSpan": [1 - panels[0].get_position().y1, panels[-1].get_position().y0],
        "dots": [_shares(path, in_plane(run, view.centres[rows])).tolist() for view in views],
    }
    return plots, cursors


def _shares(axes: Axes, points: np.ndarray) -> np.ndarray:
    """Places in a plot as shares of its figure, from the left and from the bottom."""
    return (axes.transData - axes.figure.transFigure).transform(points).round(5)


def _slider_data(
    run: Run, source: Source | None, views: list[CloseUp], rows: np.ndarray
) -> dict[str, Any]:
    patches: list[list[str]] = [[] for _ in views]
    if source:
        levels = levels_through(source, run.frames)
        for row, frame in zip(rows, source.pick(run.frames[rows].tolist()), strict=False):
            for view, pictures in zip(views, patches, strict=True):
                pictures.append(picture_address(view.pixels(shown(frame), row, levels)))
    names, palette, standing = (
        list(run.tracks),
        {n: k.colour for n, k in looks(run.tracks).items()},
        positions(run),
    )
    tracks = []
    for name, track in run.tracks.items():
        figures = errors(run, name).error if run.has_reference else track.uncertainty
        tracks.append({
            "colour": palette[name],
            "xy": _points(standing[name][rows]),
            "figure": [pixels(value) for value in figures[rows].tolist()],
            "status": [Status(status).name.lower() for status in track.status[rows].tolist()],
        })  # fmt: skip
    return {
        "side": CLOSE_UP,
        "frames": run.frames[rows].tolist(),
        "times": [f"{time:.3f} s" if run.timed else "" for time in run.times[rows].tolist()],
        "reference": _points(run.reference[rows]),
        "hidden": run.hidden[rows].tolist(),
        "tracks": tracks,
        "views": [
            {
                "tracks": [names.index(name) for name in view.names],
                "corners": [view.corner(row) for row in rows],
                "patches": pictures,
            }
            for view, pictures in zip(views, patches, strict=True)
        ],
    }


def _points(xy: np.ndarray) -> list[list[float] | None]:
    return [None if np.isnan(point).any() else point for point in xy.round(3).tolist()]


def _neurons(run: Run) -> list[dict[str, Any]]:
    networks = {name: track.neurons for name, track in run.tracks.items() if track.neurons}
    most = max(MOST_NEURONS // max(len(networks), 1), 1)
    return [
        {"name": name, "count": len(neurons), "shown": [_neuron(n) for n in neurons[:most]]}
        for name, neurons in networks.items()
    ]


def _neuron(neuron: Neuron) -> dict[str, Any]:
    patch = np.nan_to_num(neuron.patch)
    return {
        "picture": picture_address(Levels(patch.min(), patch.max()).eight_bit(patch)),
        "frame": neuron.frame,
        "marked": neuron.marked,
        "votes": neuron.votes,
    }

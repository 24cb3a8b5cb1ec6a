"""What the slider moves: cursors on the plots, marks on the pictures, and the readout."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.display import CLOSE_UP, CloseUp, positions
from reports.figures.run import along, draw_panels, draw_path, in_plane, panels_height
from reports.marks import looks
from reports.page.plots import WIDTHS, themes
from reports.words import pixels, time_texts
from testbed.measures.error import errors
from testbed.model.digits import decimals
from testbed.model.motion import motion
from testbed.model.run import Run
from testbed.model.track import Status


def run_plots(
    run: Run, views: list[CloseUp], rows: np.ndarray
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The plots, and where the cursors go on each width of them, as shares of its sides."""
    plots: dict[str, Any] = {"panels": {}, "path": {}}
    cursors = {}
    for name, width in WIDTHS.items():
        key_rows = len(run.tracks) * 1.6 / width
        over = Figure(figsize=(width, panels_height(run) + 0.2 * key_rows), layout="constrained")
        plane = Figure(figsize=(width, min(width, 4) * 0.9), layout="constrained")
        panels, path = draw_panels(over, run), plane.subplots()
        draw_path(path, run)
        plots["panels"][name], plots["path"][name] = themes(over), themes(plane)
        cursors[name] = {
            "cursor": _shares(panels[0], np.c_[along(run)[rows], 0 * rows])[:, 0].tolist(),
            "span": [1 - panels[0].get_position().y1, panels[-1].get_position().y0],
            "dots": [_shares(path, in_plane(run, view.centres[rows])).tolist() for view in views],
        }
    return plots, {"plots": cursors}


def slider_data(run: Run, views: list[CloseUp], rows: np.ndarray, aspect: float) -> dict[str, Any]:
    names, standing, times = list(run.tracks), positions(run), time_texts(run)
    tracks = []
    for name, look in looks(run.tracks).items():
        track = run.tracks[name]
        figures = errors(run, name).error if run.has_reference else track.uncertainty
        tracks.append({
            "colour": look.colour,
            "outline": look.outline.round(3).tolist(),
            "xy": _points(standing[name][rows]),
            "figure": [pixels(value) for value in figures[rows].tolist()],
            "status": [Status(status).name.lower() for status in track.status[rows].tolist()],
            "world": _real(run, name, rows),
        })  # fmt: skip
    return {
        "side": CLOSE_UP,
        "shape": run.shape,
        "aspect": aspect,
        "frames": run.frames[rows].tolist(),
        "times": [times[row] for row in rows],
        "reference": _points(run.reference[rows]),
        "hidden": run.hidden[rows].tolist(),
        "tracks": tracks,
        "views": [
            {
                "tracks": [names.index(name) for name in view.names],
                "corners": [view.corner(row) for row in rows],
            }
            for view in views
        ],
    }


def _real(run: Run, name: str, rows: np.ndarray) -> list[list[str]] | None:
    """Positions to a tenth of a pixel, and velocities to three digits of the greatest."""
    if run.axes is None:
        return None
    _, xy, velocity = motion(run, name)
    speed = np.nanmax(np.abs(velocity), initial=0) or 1
    places = [decimals(run.axes.pixel_width, 2)] * 2 + [decimals(speed, 3)] * 2
    return [
        [f"{value:z.{each}f}".replace("nan", "-") for value, each in zip(row, places, strict=True)]
        for row in np.c_[xy, velocity][rows].tolist()
    ]


def _shares(axes: Axes, points: np.ndarray) -> np.ndarray:
    """Places in a plot as shares of its figure, from the left and from the bottom."""
    return (axes.transData - axes.figure.transFigure).transform(points).round(6)


def _points(xy: np.ndarray) -> list[list[float] | None]:
    return [None if np.isnan(point).any() else point for point in xy.round(3).tolist()]

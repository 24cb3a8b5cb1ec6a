"""The look of every figure."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D

from reports.marks import Look

INK, FAINT, PAPER, GRID, SHADE = "#1c2128", "#8a939e", "#ffffff", "#eceff2", "#dfe3e8"
SCRIPT, ALARM = "#6b4fc9", "#d1242f"
# What stands for each on a dark page.
DARK = {INK: "#e6e9ed", PAPER: "#14171b", GRID: "#272c33", SHADE: "#2f353d", SCRIPT: "#b3a1f5"}
NARROW = 5  # inches
_BINS = 1000  # about as many as a plot is dots wide

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
    "text.usetex": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.titlecolor": INK,
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "savefig.facecolor": PAPER,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "savefig.bbox": "standard",
    "svg.hashsalt": "rbftrack",
}

# Matplotlib's settings and the warning filters belong to the process, so threads take turns.
_TURN = threading.RLock()


@contextmanager
def house_style() -> Iterator[None]:
    """Build and save a figure inside this."""
    with _TURN, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def is_narrow(figure: FigureBase) -> bool:
    return _inches(figure) < NARROW


def key_below(
    figure: FigureBase, handles: Sequence[Artist], names: Sequence[str], title: str | None = None
) -> None:
    """In as many columns as there is room for."""
    entry = 0.55 + 0.068 * max(map(len, names))  # inches
    columns = min(max(int(_inches(figure) / entry), 1), len(names))
    figure.legend(
        handles, names, title=title, loc="outside lower center", ncols=columns, handlelength=2.2,
        columnspacing=1.2, handletextpad=0.6,
    )  # fmt: skip


def _inches(figure: FigureBase) -> float:
    return figure.bbox.width / figure.dpi  # type: ignore[attr-defined]


def key_line(look: Look) -> Line2D:
    return Line2D([], [], color=look.colour, linestyle=look.dashes, marker=look.marker, ms=4.5)


def draw_line(axes: Axes, x: np.ndarray, y: np.ndarray, look: Look) -> None:
    """Its symbol stands on a few of its points, and on each that has no neighbour to join."""
    x, y = thinned(x, y)
    known = np.pad(~np.isnan(y), 1)
    marked = known[1:-1] & ~(known[:-2] | known[2:])
    marked[:: 1 if len(y) < 40 else len(y) // 6] = True
    axes.plot(
        x, y, color=look.colour, linestyle=look.dashes if len(y) < _BINS else "-",
        marker=look.marker, markersize=3.5, markevery=marked,
    )  # fmt: skip


def thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A long series cut to the highs and lows of each stretch, so that no spike is dropped."""
    if len(y) <= 2 * _BINS:
        return x, y
    size = -(-len(y) // _BINS)
    stretches = np.pad(y, (0, -len(y) % size), "edge").reshape(-1, size)
    gaps = np.isnan(stretches)
    lows = np.where(gaps, np.inf, stretches).argmin(axis=1)
    highs = np.where(gaps, -np.inf, stretches).argmax(axis=1)
    rows = np.unique(np.array([lows, highs]) + size * np.arange(len(stretches)))
    return x[rows], y[rows]


def spaced(places: np.ndarray, span: float) -> np.ndarray:
    """Of places that would be drawn on the same spot, only the first."""
    return places[np.unique(places // (span / _BINS * 2 or 1), return_index=True)[1]]

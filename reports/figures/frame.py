"""One frame with pixel axes, from which a person reads off a point."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rbfcore.levels import Levels
from reports.display import shown
from reports.figures.style import house_style
from reports.marks import PALETTE
from reports.words import label
from testbed.io.writing import writing
from testbed.model.source import Frame


def write_frame(frame: Frame, pixel_aspect: float, path: Path, video: Path) -> None:
    pixels = shown(frame)[:, :]
    with writing(path, [video]) as draft, house_style():
        figure = Figure(figsize=(12, 12))
        axes = figure.subplots()
        scaled = Levels.of([pixels]).eight_bit(pixels)
        axes.imshow(scaled, "gray", vmin=0, vmax=255, aspect=1 / pixel_aspect)
        title = f"{label(video.name, 80)}, frame {frame.number}"
        axes.set(title=title, xlabel="x, px", ylabel="y, px", axisbelow=False)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(20, steps=[1, 2, 5, 10], integer=True))
        axes.minorticks_on()
        axes.tick_params(which="both", top=True, right=True, labeltop=True, labelright=True)
        axes.grid(color=PALETTE[1], alpha=0.55, linewidth=0.5)
        figure.savefig(draft, dpi=160, bbox_inches="tight")

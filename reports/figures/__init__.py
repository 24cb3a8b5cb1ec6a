"""Figures for papers. The web page shows the same plots."""

from pathlib import Path
from typing import TYPE_CHECKING

from reports.figures.run import run_figure
from reports.figures.style import house_style
from testbed.io.writing import FIGURE_SUFFIXES, check_suffix, writing
from testbed.model.run import Run

if TYPE_CHECKING:  # these are slow to import, and a run's page needs none of them
    from testbed.experiments.findings import Findings
    from testbed.experiments.studies import BreakingPoints, Study


def write_figure(
    result: Run | Study | BreakingPoints | Findings, path: Path | str, *, force: bool = False
) -> None:
    """Write a result as PNG, SVG or PDF, by the file's suffix."""
    from reports.figures.paper import paper_figure
    from reports.figures.study import study_figure
    from testbed.experiments.findings import Findings
    from testbed.experiments.studies import BreakingPoints

    path = Path(path)
    check_suffix(path, FIGURE_SUFFIXES, "a figure")
    shown = result.study if isinstance(result, BreakingPoints) else result
    with writing(path, shown.scenario.inputs(), force) as draft, house_style():
        if isinstance(shown, Findings):
            figure = paper_figure(shown)
        else:
            figure = run_figure(shown) if isinstance(shown, Run) else study_figure(shown)
        figure.savefig(draft, dpi=200)

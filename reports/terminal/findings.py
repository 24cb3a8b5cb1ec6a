"""Claims with their verdicts, tables and curves."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from reports.paper_words import evidence_table, paper_verdicts, radii_table
from reports.terminal.plot import Scale, Strip
from reports.terminal.screen import COLOURS, plain
from reports.terminal.table import FittedTable, fitted
from testbed.experiments.findings import Chart, Claim, Findings

_VERDICT_STYLES = {
    "reproduced": "green",
    "calibrated": "cyan",
    "not reproduced": "red",
    "inconclusive": "yellow",
}


def findings_report(findings: Findings, width: int = 80) -> RenderableType:
    parts: list[RenderableType] = []
    if findings.claims:
        parts += (plain(line, "bold") for line in paper_verdicts(findings))
    parts += map(plain, findings.notes)
    if findings.claims:
        radii = radii_table(findings)
        parts += ["", plain(radii.title, "bold"), fitted(radii)]
    for number, claim in enumerate(findings.claims, 1):
        parts += _claim(number, claim)
    for sheet in findings.sheets:
        rows = ([_cell(value) for value in row] for row in sheet.rows)
        parts += ["", plain(sheet.title, "bold"), FittedTable(sheet.headings, rows)]
    for chart in findings.charts:
        parts += _chart(chart, width)
    if findings.trajectories:
        parts += ["", plain("--figure and --html also draw the trajectories of Figures 2 and 3.")]
    return Group(*parts)


def _cell(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or "-"
    if isinstance(value, int) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) < 10 else f"{value:.1f}"


def _claim(number: int, claim: Claim) -> Iterator[RenderableType]:
    yield ""
    verdict = (claim.verdict.upper(), f"bold {_VERDICT_STYLES[claim.verdict]}")
    yield Text.assemble(f"{number}. ", verdict, f": {claim.text}")
    evidence = evidence_table(claim)
    notes = (plain(note, "dim") for note in evidence.notes)
    yield Padding(Group(fitted(evidence), *notes), (0, 0, 0, 3), expand=False)


def _chart(chart: Chart, width: int) -> Iterator[RenderableType]:
    """A panel for each curve, all to one scale."""
    scale = Scale.fitting(chart.curves.values(), max(8 // len(chart.curves), 5))
    strip = Strip(chart.frames[0], chart.frames[-1], width, scale)
    yield ""
    yield plain(chart.title, "bold")
    for (label, curve), colour in zip(chart.curves.items(), cycle(COLOURS)):
        known = ~np.isnan(curve)
        yield plain(label, colour)
        yield from strip.curve(chart.frames[known], curve[known], colour)
        yield strip.markers()
    yield strip.axis("frame")
    if chart.published:
        (agrees, _), (later, off) = chart.published[-2:]
        yield plain(f"The paper: agreement to frame {agrees:.0f}, and {off:g} px at {later:.0f}.")

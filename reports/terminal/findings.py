"""Claims with their verdicts, tables and curves."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from reports.study_words import with_interval
from reports.terminal.plot import Scale, Strip
from reports.terminal.screen import COLOURS, plain
from reports.terminal.table import FittedTable
from testbed.experiments.findings import Chart, Claim, Evidence, Findings

_VERDICT_STYLES = {"reproduced": "green", "not reproduced": "red", "inconclusive": "yellow"}
_SIGNS = {True: "yes", False: "no", None: "unsure"}


def findings_report(findings: Findings, width: int = 80) -> RenderableType:
    parts: list[RenderableType] = []
    if findings.claims:
        tally = Counter(claim.verdict for claim in findings.claims)
        counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in _VERDICT_STYLES)  # type: ignore[index]
        parts.append(plain(f"Of the paper's {len(findings.claims)} claims: {counts}.", "bold"))
    parts += map(plain, findings.notes)
    for number, claim in enumerate(findings.claims, 1):
        parts += _claim(number, claim)
    for sheet in findings.sheets:
        rows = ([_cell(value) for value in row] for row in sheet.rows)
        parts += ["", plain(sheet.title, "bold"), FittedTable(sheet.headings, rows)]
    for chart in findings.charts:
        parts += _chart(chart, width)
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
    rows = (
        [each.figure, with_interval(each.measured), _needs(each), _SIGNS[each.holds]]
        for each in claim.evidence
    )
    yield Padding(
        FittedTable(["", "95% interval", "needs", "holds"], rows), (0, 0, 0, 3), expand=False
    )
    if claim.note:
        yield Padding(plain(claim.note, "dim"), (0, 0, 0, 3), expand=False)


def _needs(evidence: Evidence) -> str:
    if math.isinf(evidence.high):
        return f"> {evidence.low:g}"
    if math.isinf(evidence.low):
        return f"< {evidence.high:g}"
    return f"{evidence.low:g} to {evidence.high:g}"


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

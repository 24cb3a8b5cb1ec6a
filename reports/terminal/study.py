"""A study: its table, survival curves and heat map."""

from collections.abc import Iterator

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from reports.study_trends import KNEE_HEADINGS, knee_rows, study_trends
from reports.study_words import (
    breaking_verdicts,
    cell_label,
    cells_with_curves,
    comparison_row,
    study_subtitle,
    study_verdicts,
    summary_row,
    with_interval,
)
from reports.terminal.plot import Strip
from reports.terminal.screen import COLOURS, plain, table
from testbed.experiments.studies import BreakingPoints, Study
from testbed.experiments.studies.results import Cell, Event
from testbed.parts.text import setting_text

_MOST_CURVES = len(COLOURS)
_SHADES = (
    (0.0, "·", "green"),
    (0.25, "░", "green3"),
    (0.5, "▒", "gold3"),
    (0.75, "▓", "dark_orange"),
    (1.0, "█", "red"),
)


def study_report(study: Study, width: int = 80) -> RenderableType:
    parts: list[RenderableType] = [plain(line, "bold") for line in study_verdicts(study)]
    parts += (plain(line, "bold") for line in study_trends(study))
    parts.append(plain(study_subtitle(study), "dim"))
    for each in study_tables(study):
        parts += ["", each]
    parts += _survival_curves(study, width, "onset")
    parts += _survival_curves(study, width, "knee")
    if len(study.keys) == 2:
        for tracker in study.contestants:
            parts += ["", *_heat_map(study, tracker)]
    return Group(*parts)


def study_tables(study: Study) -> Iterator[Table]:
    yield _table(study)
    if knees := list(knee_rows(study)):
        yield table([*_short(study), *KNEE_HEADINGS], knees, len(study.keys) + 1)
    if steered := list(_pointing_rows(study)):
        headings = [*_short(study), "tracker", "pointing error, px", "in view"]
        yield table(headings, steered, len(study.keys) + 1)
    pairs = [
        [*_label(cell), *comparison_row(each)]
        for cell in study.cells
        for each in study.comparisons(cell)
    ]
    if pairs:
        headings = [*_short(study), "same seeds", "error gap, px", f"{_diverged(study)} first", "p"]
        yield table(headings, pairs, len(study.keys) + 1)


def breaking_report(found: BreakingPoints) -> RenderableType:
    study = found.study
    rows = []
    for cell in study.cells:
        shares = (study.summary(cell, tracker) for tracker in study.contestants)
        rows.append([*_label(cell), *(summary_row(each)[1] for each in shares)])
    headings = [f"{name} {_diverged(study)}" for name in study.contestants]
    return Group(
        *(plain(line, "bold") for line in breaking_verdicts(found)),
        plain(study_subtitle(study), "dim"),
        "",
        table([*study.keys, *headings], rows, len(study.keys)),
    )


def _diverged(study: Study) -> str:
    return "drifted" if study.drift else "diverged"


def _short(study: Study) -> list[str]:
    names = [key.split(".", 1)[-1] for key in study.keys]
    return names if len(set(names)) == len(names) else study.keys


def _label(cell: Cell) -> list[str]:
    return [setting_text(value) for value in cell.values.values()]


def _table(study: Study) -> Table:
    rows = []
    timed = any(row.score and row.score.latency for cell in study.cells for row in cell.rows)
    for cell in study.cells:
        for place, tracker in enumerate(study.trackers):
            label = _label(cell) if place == 0 else [""] * len(study.keys)
            summary = study.summary(cell, tracker)
            latency = f"{1000 * summary.latency.value:.0f}" if summary.latency else "-"
            rows.append([*label, tracker, *summary_row(summary), *[latency] * timed])
    onset = "median drift onset" if study.drift else "median onset"
    headings = [
        *_short(study),
        "tracker",
        "capped error, px",
        _diverged(study),
        onset,
        *["ms late"] * timed,
    ]
    return table(headings, rows, len(study.keys) + 1)


def _pointing_rows(study: Study) -> Iterator[list[str]]:
    for cell in study.cells:
        for tracker in study.contestants:
            summary = study.summary(cell, tracker)
            if summary.in_view:
                in_view = f"{summary.in_view.value:.0%}"
                yield [*_label(cell), tracker, with_interval(summary.pointing), in_view]


def _survival_curves(study: Study, width: int, event: Event) -> Iterator[RenderableType]:
    """A panel for each tracker that ever diverged. A letter marks each curve's median."""
    for tracker in study.contestants:
        cells = cells_with_curves(study, [tracker], _MOST_CURVES)
        curves = [study.summary(cell, tracker).curve(event) for cell in cells]
        if all((curve.share == 1).all() for curve in curves):
            continue
        last = max(curve.frames.max(initial=0) for curve in curves)
        strip = Strip(0, last, min(width, 120))
        series, medians = [], []
        key = Text()
        for cell, curve, colour, letter in zip(cells, curves, COLOURS, "abcdef", strict=False):
            frames = np.linspace(0, curve.frames.max(initial=0), 300)
            series.append((frames, 100 * curve.at(frames), colour))
            symbol = letter if study.keys else "▲"
            medians.append(([] if curve.median is None else [curve.median], symbol, colour))
            unreached = " (not reached)" * (curve.median is None)
            key.append_text(
                plain(f"{symbol}: {cell_label(cell) or 'median'}{unreached}   ", colour)
            )
        shown = f" ({len(cells)} of {len(study.cells)} cells)" * (len(cells) < len(study.cells))
        yield ""
        yield Text.assemble(
            plain(tracker, "bold"), f": runs with no {study.event_name(event)} yet{shown}"
        )
        yield from strip.panel(series, 0, 100, 6, "%")
        yield strip.markers(medians)
        yield strip.axis("frame")
        yield Text.assemble(f"medians, by {', '.join(_short(study))}:  " * bool(study.keys), key)


def _heat_map(study: Study, tracker: str) -> Iterator[RenderableType]:
    """Shades as well as colours, so that it reads when piped."""
    grid: dict[str, dict[str, Text]] = {}
    for cell in study.cells:
        row, column = _label(cell)
        text = Text("-")
        if diverged := study.summary(cell, tracker).diverged:
            _, shade, colour = next(each for each in _SHADES if diverged.value <= each[0])
            text = Text.assemble((shade * 4, colour), f"{diverged.value:5.0%}")
        grid.setdefault(row, {})[column] = text
    down, across = _short(study)
    columns = list(dict.fromkeys(column for row in grid.values() for column in row))
    verb = "drift" if study.drift else "diverge"
    yield Text.assemble(plain(tracker, "bold"), f": share of runs that {verb}")
    rows = ([name, *(row.get(column, "-") for column in columns)] for name, row in grid.items())
    yield table([f"{down} \\ {across}", *columns], rows)

"""A study: its verdicts, its sweep, its tables and its survival curves."""

from collections.abc import Iterator

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from reports.study_tables import (
    cell_labels,
    cells_table,
    diverged,
    knees_table,
    pairs_table,
    pointing_table,
    short_keys,
)
from reports.study_trends import study_trends
from reports.study_words import (
    breaking_verdicts,
    cell_label,
    cells_with_curves,
    median_onset,
    study_subtitle,
    study_verdicts,
    summary_row,
)
from reports.sweeps import ERROR, share_diverged
from reports.terminal.plot import PERCENT, Strip
from reports.terminal.screen import COLOURS, plain
from reports.terminal.sweep import curves, heat_maps
from reports.terminal.table import FittedTable, fitted
from reports.words import count
from testbed.experiments.studies import BreakingPoints, Study
from testbed.experiments.studies.results import Event
from testbed.measures.statistics import Survival

_LETTERS = "abcdef"
_MOST_ROWS, _MOST_PAIRS = 30, 6  # that are shown without being asked for


def study_report(study: Study, width: int = 80, details: bool = False) -> RenderableType:
    parts: list[RenderableType] = [plain(line, "bold") for line in study_verdicts(study)]
    parts += (plain(line, "bold") for line in study_trends(study))
    parts.append(plain(study_subtitle(study), "dim"))
    sweep = list(_sweep(study, width))
    parts += sweep
    cells, pairs = cells_table(study), pairs_table(study)
    is_large, left_out = bool(sweep) and len(cells.rows) > _MOST_ROWS, []
    for table, noun, is_long in (
        (cells, "row", is_large),
        (knees_table(study), "knee", is_large),
        (pointing_table(study), "", False),
        (pairs, "paired comparison", len(pairs.rows) > _MOST_PAIRS),
    ):
        if is_long and table.rows and not details:
            left_out.append(count(len(table.rows), noun))
        elif table.rows:
            parts += ["", fitted(table, len(study.keys))]
    parts += _survival_curves(study, width, "onset")
    parts += _survival_curves(study, width, "knee")
    if left_out:
        parts += ["", plain(f"--details adds {', '.join(left_out)}.", "dim")]
    return Group(*parts)


def breaking_report(found: BreakingPoints, width: int = 80) -> RenderableType:
    study = found.study
    rows = []
    for cell in study.cells:
        shares = (study.summary(cell, tracker) for tracker in study.contestants)
        rows.append([*cell_labels(cell), *(summary_row(each)[1] for each in shares)])
    headings = [f"{name} {diverged(study)}" for name in study.contestants]
    return Group(
        *(plain(line, "bold") for line in breaking_verdicts(found)),
        plain(study_subtitle(study), "dim"),
        *(["", *curves(study, share_diverged(study), width)] if len(study.keys) == 1 else []),
        "",
        FittedTable([*study.keys, *headings], rows, len(study.keys)),
    )


def _sweep(study: Study, width: int) -> Iterator[RenderableType]:
    if len(study.keys) == 1 and len(study.cells) > 1:
        yield ""
        yield from curves(study, ERROR, width)
    elif len(study.keys) == 2:
        yield from heat_maps(study, share_diverged(study), width)
        yield from heat_maps(study, ERROR, width)


def _survival_curves(study: Study, width: int, event: Event) -> Iterator[RenderableType]:
    """A panel for each tracker that ever diverged. A cell has the same letter in each."""
    cells = cells_with_curves(study, study.contestants, len(_LETTERS))
    found = {
        name: [study.summary(c, name).curve(event) for c in cells] for name in study.contestants
    }
    last = max((c.frames.max(initial=0) for each in found.values() for c in each), default=0)
    strip = Strip(0, last, width, PERCENT)
    marks = list(zip(_LETTERS if study.keys else "•", COLOURS, strict=False))
    shown = f" ({len(cells)} of {len(study.cells)} cells)" * (len(cells) < len(study.cells))
    for tracker, survivals in found.items():
        if all((curve.share == 1).all() for curve in survivals):
            continue
        marked = list(zip(survivals, marks, strict=False))
        yield ""
        yield Text.assemble(
            plain(tracker, "bold"), f": runs with no {study.event_name(event)} yet{shown}"
        )
        yield from strip.lettered((_percent(curve, strip), *mark) for curve, mark in marked)
        yield strip.markers()
        yield strip.axis("frame")
        for curve, (letter, colour) in marked:
            if (median := curve.median) is not None:
                low, high = curve.median_low or median, curve.median_high or last
                yield strip.spans("median", [(low, high, median, letter)], colour)
        for cell, (curve, (letter, colour)) in zip(cells, marked, strict=True):
            where = f"{', '.join(short_keys(study))} = {cell_label(cell)}: " * bool(study.keys)
            yield plain(f"{letter}  {where}median {median_onset(curve)}", colour)


def _percent(curve: Survival, strip: Strip) -> np.ndarray:
    """As far as its runs can tell, and one column further, so that its last step is drawn."""
    frames = strip.places
    if not len(curve.frames):
        return frames * np.nan
    frames[-1] = max(frames[-1], curve.frames[-1])
    is_told = np.arange(len(frames)) <= np.searchsorted(frames, curve.frames[-1])
    return np.where(is_told, 100 * curve.at(frames), np.nan)

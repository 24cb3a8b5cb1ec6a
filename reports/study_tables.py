"""The tables of a study. Every row names its cell in full."""

from reports.glossary import BRACKETS, CAPPED, KNEE, THE_ORACLE, onset_meaning
from reports.study_trends import KNEE_HEADINGS, knee_rows
from reports.study_words import summary_row, with_interval
from reports.tables import Table, table_of
from reports.words import milliseconds
from testbed.experiments.studies import Study
from testbed.experiments.studies.results import Cell, Comparison
from testbed.parts.text import setting_text


def diverged(study: Study) -> str:
    return "drifted" if study.drift else "diverged"


def short_keys(study: Study) -> list[str]:
    names = [key.split(".", 1)[-1] for key in study.keys]
    return names if len(set(names)) == len(names) else study.keys


def cell_labels(cell: Cell) -> list[str]:
    return [setting_text(value) for value in cell.values.values()]


def cells_table(study: Study) -> Table:
    rows = []
    timed = any(row.score and row.score.latency for cell in study.cells for row in cell.rows)
    for cell in study.cells:
        for tracker in study.trackers:
            summary = study.summary(cell, tracker)
            latency = milliseconds(summary.latency.value) if summary.latency else "-"
            rows.append([*cell_labels(cell), tracker, *summary_row(summary), *[latency] * timed])
    onset = f"median {'drift ' * study.drift}onset, frame"
    figures = ["capped error, px", diverged(study), onset, *["ms late"] * timed]
    notes = [
        f"{BRACKETS} {CAPPED}",
        f"{onset_meaning()} A median is not reached where fewer than half of the runs have one.",
        f"{THE_ORACLE} Its own rows give its drift onset.",
    ]
    headings = [*short_keys(study), "tracker", *figures]
    return table_of(headings, rows, len(study.keys) + 1, "Every cell", notes)


def knees_table(study: Study) -> Table:
    note = f"{KNEE} The last column has its growth before and after. {BRACKETS}"
    headings = [*short_keys(study), *KNEE_HEADINGS]
    return table_of(headings, knee_rows(study), len(study.keys) + 1, "Knees", [note])


def pointing_table(study: Study) -> Table:
    """With no rows, unless a mount is steered."""
    rows = [
        [*cell_labels(cell), tracker, with_interval(summary.pointing), f"{in_view.value:.0%}"]
        for cell in study.cells
        for tracker in study.contestants
        if (in_view := (summary := study.summary(cell, tracker)).in_view)
    ]
    headings = [*short_keys(study), "tracker", "pointing error, px", "in view"]
    note = "The pointing error is the tag's RMS distance from the centre of the picture."
    return table_of(headings, rows, len(study.keys) + 1, "Pointing", [note])


def pairs_table(study: Study) -> Table:
    pairs = [(cell, pair) for cell in study.cells for pair in study.comparisons(cell)]
    rows = ([*cell_labels(cell), *_comparison_row(pair)] for cell, pair in pairs)
    headings = [*short_keys(study), "same seeds", "error gap, px", f"{diverged(study)} first", "p"]
    notes = [
        f"The error gap is the first tracker's capped error less the second's. {BRACKETS}",
        *(_counts_note(study, pair) for _, pair in pairs[:1]),
    ]
    return table_of(headings, rows, len(study.keys) + 1, "Trackers in pairs", notes)


def _comparison_row(pair: Comparison) -> list[str]:
    return [
        f"{pair.first} - {pair.second}",
        with_interval(pair.difference),
        f"{pair.first_earlier} : {pair.second_earlier}",
        "<0.001" if pair.p < 0.001 else f"{pair.p:.3f}",
    ]


def _counts_note(study: Study, pair: Comparison) -> str:
    ours, theirs = pair.first_earlier, pair.second_earlier
    return (
        f"“{ours} : {theirs}” means that {pair.first} {diverged(study)} first in {ours} of the "
        f"seeds, and {pair.second} in {theirs}. p is the chance of so uneven a count if the two "
        "were alike."
    )

"""A study's figures as CSV, for its page to carry."""

from collections.abc import Iterable, Iterator

from testbed.experiments.studies import Study
from testbed.experiments.studies.results import Cell
from testbed.io.tables import text_line
from testbed.measures.statistics import Interval, Survival
from testbed.parts.text import setting_text


def cell_lines(study: Study) -> Iterator[str]:
    """A row for each cell and tracker. Each figure has its interval's ends beside it."""
    onset, diverged = study.judged_by, "drifted" if study.drift else "diverged"
    names = ["capped_error", diverged, f"median_{onset}", "bent", "median_knee"]
    names += ["latency", "pointing", "in_view"]
    yield text_line([*study.keys, "tracker", "runs", "failed", *_with_ends(names)])
    for cell in study.cells:
        for tracker in study.trackers:
            s = study.summary(cell, tracker)
            figures = [s.error, s.diverged, _median(s.survival), s.bent, _median(s.knees)]
            figures += [s.latency, s.pointing, s.in_view]
            yield text_line([*_values(cell), tracker, s.runs, s.failed, *_numbers(figures)])


def pair_lines(study: Study) -> Iterator[str]:
    counts = ["first_earlier", "second_earlier", "p"]
    yield text_line([*study.keys, "first", "second", *_with_ends(["error_gap"]), *counts])
    for cell in study.cells:
        for pair in study.comparisons(cell):
            figures = [*_numbers([pair.difference]), *(getattr(pair, name) for name in counts)]
            yield text_line([*_values(cell), pair.first, pair.second, *figures])


def _values(cell: Cell) -> list[object]:
    return [v if type(v) in (int, float) else setting_text(v) for v in cell.values.values()]


def _median(curve: Survival) -> tuple[int | None, ...]:
    return curve.median, curve.median_low, curve.median_high


def _with_ends(names: list[str]) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


def _numbers(figures: Iterable[Interval | tuple[int | None, ...] | None]) -> list[float | None]:
    return [number for figure in figures for number in figure or (None, None, None)]

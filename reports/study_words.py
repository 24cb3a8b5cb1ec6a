"""A study's figures and verdicts in words. Brackets hold 95% confidence intervals."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from reports.influence_words import influence_sentences
from reports.words import count, pixels
from testbed.experiments.studies import BreakingPoints, Study
from testbed.experiments.studies.results import Cell, Summary
from testbed.experiments.studies.rows import Row
from testbed.measures.statistics import Interval, Survival
from testbed.parts.text import setting_text

_MOST_SEEDS, _MOST_FAILURES = 20, 8
_UNITS = {"target.turn_rate": "°/s", "target.tilt_rate": "°/s", "target.speed": " px/s"}


def with_interval(interval: Interval | None, text: Callable[[float], str] = pixels) -> str:
    if interval is None:
        return "-"
    value, low, high = ("?" if figure is None else text(figure) for figure in interval)
    return value if low == high == "?" else f"{value} [{low}, {high}]"


def percent(interval: Interval | None) -> str:
    return with_interval(interval, lambda share: f"{100 * share:.0f}").replace(" [", "% [", 1)


def median_onset(curve: Survival) -> str:
    if not len(curve.frames):
        return "-"
    if curve.median is None:
        return "not reached"
    return with_interval(Interval(curve.median, curve.median_low, curve.median_high), str)


def cells_with_curves(study: Study, trackers: Sequence[str], most: int) -> list[Cell]:
    """Evenly chosen from those in which some run of these trackers can tell its onset."""
    cells = [
        cell
        for cell in study.cells
        if any(len(study.summary(cell, tracker).survival.frames) for tracker in trackers)
    ]
    return [cells[index] for index in evenly(len(cells), most)]


def evenly(total: int, most: int) -> list[int]:
    return np.linspace(0, total - 1, min(total, most)).round().astype(int).tolist()


def cell_label(cell: Cell) -> str:
    return ", ".join(setting_text(value) for value in cell.values.values())


def summary_row(summary: Summary) -> list[str]:
    """Error, share diverged, and median onset."""
    too_few = summary.untold and summary.untold == summary.runs
    diverged = "too few marks" if too_few else percent(summary.diverged)
    failed = f", {summary.failed} failed" if summary.failed else ""
    return [with_interval(summary.error), diverged + failed, median_onset(summary.survival)]


def study_subtitle(study: Study) -> str:
    cells = f"{count(len(study.cells), 'cell')} × " if study.keys else ""
    seeds = count(study.seeds, "seed")
    basis = ", judged by the drift onset" * study.drift
    return f"{study.scenario.name}: {cells}{seeds}{basis}; 95% intervals in brackets"


def study_verdicts(study: Study) -> list[str]:
    """Which settings matter comes first."""
    matters = [line for name in study.contestants for line in influence_sentences(study, name)]
    if len(study.cells) > 1 and not matters:
        few = f"With {count(study.seeds, 'seed')}"
        matters = [f"{few}, no clear difference comes of {' or '.join(study.keys)}."]
    return [*matters, *(_verdict(study, name) for name in study.contestants), *_caveats(study)]


def breaking_verdicts(found: BreakingPoints) -> list[str]:
    unfinished = "The rows lack runs that this search needs: `rbftrack study --break` adds them."
    verdicts = [breaking_verdict(found, name) for name in found.points]
    if any(point.holds_at is not None for point in found.points.values()):
        ends = f"{found.key}={found.low:.1f},{found.high:.1f}"
        between = f": to search between them, pass --break {ends}" * found.fractions
        verdicts.append(f"Only whole numbers were tried{between}.")
    return [*verdicts, *[unfinished] * (not found.finished), *_caveats(found.study)]


def _caveats(study: Study) -> Iterator[str]:
    if drifting := sum(cell.oracle_drifts for cell in study.cells):
        where = f" in {drifting} of {count(len(study.cells), 'cell')}" * bool(study.keys)
        if study.drift:
            yield f"The oracle itself drifts{where}, so the verdict rests on the drift onset."
        else:
            yield f"The oracle itself drifts{where}, so try --drift too."
    if study.missing:
        yield f"The study is unfinished: it lacks {count(study.missing, 'row')}."
    yield from _failure_notes(study)


def _failure_notes(study: Study) -> list[str]:
    """For each cell, the seeds in which the same trackers failed, and the first one's message."""
    notes = []
    for cell in study.cells:
        failed: dict[str, list[Row]] = {}
        for row in cell.rows:
            if row.failure:
                failed.setdefault(row.tracker, []).append(row)
        alike: dict[tuple[tuple[int, ...], str], list[str]] = {}
        for tracker, rows in failed.items():
            alike.setdefault((tuple(row.seed for row in rows), rows[0].failure), []).append(tracker)
        where = ", ".join(f"{key}={setting_text(value)}" for key, value in cell.values.items())
        for (seeds, failure), trackers in alike.items():
            listed = ", ".join(map(str, seeds[:_MOST_SEEDS]))
            listed += f" and {len(seeds) - _MOST_SEEDS:,} more" * (len(seeds) > _MOST_SEEDS)
            notes.append(
                f"{', '.join(trackers)} failed in seed{'s' * (len(seeds) > 1)} {listed}"
                f"{f' with {where}' * bool(where)}{'; the first' * (len(seeds) > 1)}: {failure}"
            )
    more = len(notes) - _MOST_FAILURES
    return notes[:_MOST_FAILURES] + [f"The rows have {more:,} more such failures."] * (more > 0)


def _verdict(study: Study, tracker: str) -> str:
    onsets = [
        study.onset(tracker, s) for cell in study.cells for s in cell.scores(tracker).values()
    ]
    known = [onset for onset in onsets if onset.known]
    if not known:
        return f"{tracker} {'has too few marks to tell' if onsets else 'failed'} in every run."
    diverged = sum(onset.frame is not None for onset in known)
    verb = "drifts" if study.drift else "diverges"
    some = f"{diverged:,}" if diverged else "none"
    sentence = f"{tracker} {verb} in {some} of {count(len(known), 'run')}"
    medians = [study.summary(cell, tracker).survival.median for cell in study.cells]
    if not (reached := sorted(median for median in medians if median is not None)):
        return f"{sentence}."
    span = f"runs from frame {reached[0]} to" if reached[0] < reached[-1] else "is frame"
    sentence += f"; the median onset {span} {reached[-1]}"
    if len(reached) < len(medians):
        sentence += f" in {len(reached)} of {len(medians)} cells, and is not reached in the rest"
    return f"{sentence}."


def breaking_verdict(found: BreakingPoints, tracker: str) -> str:
    point, unit = found.points[tracker], _UNITS.get(found.key, "")
    if point.value is None:
        verb = "holds" if point.outcome == "always holds" else "breaks"
        return (
            f"{tracker} {verb} at both ends of {found.key} = {found.low:g} to {found.high:g}{unit}."
        )
    if point.holds_at is not None:
        breaks_at = with_interval(point.value, str)
        return f"{tracker} holds at {found.key} = {point.holds_at}, and breaks at {breaks_at}."
    value = with_interval(point.value, lambda figure: f"{float(f'{figure:.3g}'):g}")
    figure, _, interval = value.partition(" ")
    side = "above" if point.above else "below"
    return f"{tracker} breaks {side} {found.key} = {figure}{unit} {interval}".strip() + "."

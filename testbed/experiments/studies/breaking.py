"""The breaking point: the value of one setting at which half the runs diverge."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from rbfcore.errors import InputError
from testbed.experiments.clips import CLIP, clips_of
from testbed.experiments.studies.batch import DEFAULT_SEEDS, Batch, Progress
from testbed.experiments.studies.results import Cell, Study, rests_on_drift
from testbed.measures.statistics import Interval, share
from testbed.model.scenario import Scenario
from testbed.trackers.building import DEFAULT_TIMEOUT

PRECISION = 0.03  # of the value found
_FINEST = 1e-4  # of the range, which ends a search that runs towards zero


@dataclass(frozen=True)
class BreakingPoint:
    outcome: Literal["breaks", "always holds", "always breaks"]
    value: Interval | None = None  # a bound is None where it lies outside the range
    above: bool = True  # whether it is the values above that break
    holds_at: int | None = None  # in a search of whole numbers, the nearest that was seen to hold


@dataclass(frozen=True, eq=False)
class BreakingPoints:
    key: str
    low: float
    high: float
    points: dict[str, BreakingPoint]  # by tracker, or "TRACKER on CLIP", for those that could run
    study: Study  # a cell for each value that was tried
    finished: bool = True  # if not, the rows lack runs that some of the points need
    fractions: bool = False  # only whole numbers were tried, though the setting takes others too


class _NotRunError(Exception):
    pass


def breaking_point(
    scenario: Scenario,
    key: str,
    low: float | str,
    high: float | str,
    seeds: int = DEFAULT_SEEDS,
    *,
    drift: bool = False,
    out: str | Path | None = None,
    force: bool = False,
    fresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> BreakingPoints:
    """Search `key` between two values, with the same seeds at each. The rest is as in `study`."""
    key = scenario.key(key)
    values = [scenario.with_settings({key: end}).settings()[key] for end in (low, high)]
    if any(type(value) not in (int, float) for value in values) or values[0] == values[1]:
        raise InputError(f"a breaking point needs two different numbers for {key}")
    whole = all(isinstance(value, int) for value in values)
    least, most = sorted(values if whole else map(float, values))
    fractions = whole and takes_fractions(scenario, key, least)
    clips: list[dict[str, Any]] = [{CLIP: name} for name in clips_of(scenario)] or [{}]
    ends = [clip | {key: value} for clip in clips for value in (least, most)]
    with Batch(
        scenario, ends, seeds, drift=drift, out=out, force=force, fresh=fresh, jobs=jobs,
        scheduler=scheduler, timeout=timeout, progress=progress, search=(key, least, most),
        fractions=fractions,
    ) as batch:  # fmt: skip
        cells = batch.run(ends)
        study = Study(batch.scenario, seeds, cells, drift or rests_on_drift(cells))
        found = _search(study, key, least, most, lambda values: batch.run([values])[0])
        finished = batch.finish(found.study.cells, study.drift)
        return replace(found, study=finished, fractions=fractions)


def takes_fractions(scenario: Scenario, key: str, least: float) -> bool:
    try:
        scenario.with_settings({key: least + 0.5})
    except InputError:
        return False
    return True


def search_again(
    study: Study, key: str, low: float, high: float, as_given: bool = False
) -> BreakingPoints:
    """The search over stored cells. `as_given` keeps the study's choice of onset."""

    def stored(values: dict[str, Any]) -> Cell:
        for cell in study.cells:
            if cell.values == values:
                return cell
        raise _NotRunError

    ends = [cell for cell in study.cells if cell.values[key] in (low, high)]
    drift = study.drift or (not as_given and rests_on_drift(ends))
    found = _search(replace(study, cells=ends or study.cells, drift=drift), key, low, high, stored)
    finished = found.finished and len(ends) >= study.planned
    cells = found.study.cells if finished else _in_order(study.cells, key)
    return replace(found, study=replace(found.study, cells=cells), finished=finished)


def _search(
    ends: Study, key: str, low: float, high: float, run: Callable[[dict[str, Any]], Cell]
) -> BreakingPoints:
    """Each clip has its own breaking points."""
    tried = {(cell.values.get(CLIP), cell.values[key]): cell for cell in ends.cells}

    def broken(clip: str | None, tracker: str, value: float) -> Interval:
        if (clip, value) not in tried:
            tried[clip, value] = run(({CLIP: clip} if clip else {}) | {key: value})
        return _broken_share(ends, tried[clip, value], tracker)

    points, finished, problems = {}, True, []
    for clip in dict.fromkeys(clip for clip, _ in list(tried)):
        own = [cell for cell in ends.cells if cell.values.get(CLIP) == clip]
        for tracker in (t for t in ends.contestants if any(cell.scores(t) for cell in own)):
            try:
                point = locate_break(partial(broken, clip, tracker), low, high)
                points[f"{tracker} on {clip}" if clip else tracker] = point
            except _NotRunError:
                finished = False
            except _TooFewMarksError as error:
                problems.append(error)
    if problems and not points:
        raise problems[0]
    study = replace(ends, cells=_in_order(tried.values(), key))
    return BreakingPoints(key, low, high, points, study, finished)


def _in_order(cells: Iterable[Cell], key: str) -> list[Cell]:
    return sorted(cells, key=lambda cell: (cell.values.get(CLIP, ""), cell.values[key]))


class _TooFewMarksError(InputError):
    pass


def _broken_share(study: Study, cell: Cell, tracker: str) -> Interval:
    """A run that failed, as when noise leaves nothing to start on, has broken too."""
    if sum(row.tracker == tracker for row in cell.rows) < study.seeds:
        raise _NotRunError
    onsets = [study.onset(tracker, score) for score in cell.scores(tracker).values()]
    if not all(onset.known for onset in onsets):
        raise _TooFewMarksError("the reference has too few marks to tell whether a run diverges")
    held = sum(onset.frame is None for onset in onsets)
    found = share(study.seeds - held, study.seeds)
    assert found
    return found


def locate_break(broken: Callable[[float], Interval], low: float, high: float) -> BreakingPoint:
    """Bisect for a half. The interval holds the values whose share could be a half."""
    at_low, at_high = broken(low).value >= 0.5, broken(high).value >= 0.5
    if at_low == at_high:
        return BreakingPoint("always breaks" if at_low else "always holds")
    safe, harsh = (low, high) if at_high else (high, low)

    def bracket(figure: int) -> tuple[float, float] | None:
        def breaks(value: float) -> bool:
            return (broken(value)[figure] or 0) >= 0.5

        if breaks(safe) or not breaks(harsh):
            return None
        holds, fails = safe, harsh
        while (middle := _between(holds, fails, _FINEST * (high - low))) is not None:
            holds, fails = (holds, middle) if breaks(middle) else (middle, fails)
        return holds, fails

    whole = isinstance(low, int) and isinstance(high, int)
    brackets = [bracket(figure) for figure in range(3)]
    value, surely, possibly = (b and (b[1] if whole else sum(b) / 2) for b in brackets)
    assert brackets[0] and value is not None
    bounds = (possibly, surely) if at_high else (surely, possibly)
    holds_at = int(brackets[0][0]) if whole else None
    return BreakingPoint("breaks", Interval(value, *bounds), at_high, holds_at)


def _between(a: float, b: float, finest: float) -> float | None:
    """The next value to try, or None if the two are close enough. Wide ranges go by ratio."""
    near, far = sorted((a, b), key=abs)
    if abs(far - near) <= max(PRECISION * abs(far), finest):
        return None
    if near * far > 0:
        middle = math.copysign(math.sqrt(near * far), far)
    else:
        middle = far / 8 if near == 0 else (near + far) / 2
    if isinstance(a, int):
        return min(max(round(middle), min(a, b) + 1), max(a, b) - 1) if abs(a - b) > 1 else None
    return float(f"{middle:.4g}")

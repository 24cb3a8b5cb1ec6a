"""The breaking point: the value of one setting at which half the runs diverge."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from rbfcore.errors import InputError
from testbed.experiments.studies.batch import DEFAULT_SEEDS, Batch, Progress
from testbed.experiments.studies.results import Cell, Study
from testbed.measures.statistics import Interval, share
from testbed.model.scenario import Scenario

PRECISION = 0.03  # of the value found
_FINEST = 1e-4  # of the range, which ends a search that runs towards zero


@dataclass(frozen=True)
class BreakingPoint:
    outcome: Literal["breaks", "always holds", "always breaks"]
    value: Interval | None = None  # a bound is None where it lies outside the range
    above: bool = True  # whether it is the values above that break


@dataclass(frozen=True, eq=False)
class BreakingPoints:
    key: str
    low: float
    high: float
    points: dict[str, BreakingPoint]  # by tracker, for those that could run
    study: Study  # a cell for each value that was tried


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
    progress: Progress | None = None,
) -> BreakingPoints:
    """Search `key` between two values, with the same seeds at each. The rest is as in `study`."""
    key, ends = scenario.key(key), [{key: low}, {key: high}]
    values = [scenario.with_settings(end).settings()[key] for end in ends]
    if any(type(value) not in (int, float) for value in values) or values[0] == values[1]:
        raise InputError(f"a breaking point needs two different numbers for {key}")
    least, most = sorted(values)
    with Batch(
        scenario, ends, seeds, out=out, force=force, fresh=fresh, jobs=jobs,
        scheduler=scheduler, progress=progress,
    ) as batch:  # fmt: skip
        study = Study(batch.scenario, seeds, batch.run(ends), drift)
        tried: dict[float, Cell] = dict(zip(values, study.cells, strict=True))

        def broken(tracker: str, value: float) -> Interval:
            if value not in tried:
                (tried[value],) = batch.run([{key: value}])
            return _broken_share(study, tried[value], tracker)

        points = {
            tracker: locate_break(partial(broken, tracker), least, most)
            for tracker in study.contestants
            if not study.always_failed(tracker)
        }
        whole = batch.finish([tried[value] for value in sorted(tried)], drift)
    return BreakingPoints(key, least, most, points, whole)


def _broken_share(study: Study, cell: Cell, tracker: str) -> Interval:
    """A run that failed, as when noise leaves nothing to start on, has broken too."""
    onsets = [study.onset(tracker, score) for score in cell.scores(tracker).values()]
    if not all(onset.known for onset in onsets):
        raise InputError("the reference has too few marks to tell whether a run diverges")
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

    def crossing(figure: int) -> float | None:
        def breaks(value: float) -> bool:
            return (broken(value)[figure] or 0) >= 0.5

        if breaks(safe) or not breaks(harsh):
            return None
        holds, fails = safe, harsh
        while (middle := _between(holds, fails, _FINEST * (high - low))) is not None:
            holds, fails = (holds, middle) if breaks(middle) else (middle, fails)
        return fails if isinstance(fails, int) else (holds + fails) / 2

    value, surely, possibly = map(crossing, range(3))
    assert value is not None
    bounds = (possibly, surely) if at_high else (surely, possibly)
    return BreakingPoint("breaks", Interval(value, *bounds), above=at_high)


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

"""A study over a grid of settings."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from rbfcore.errors import InputError
from testbed.experiments.clips import CLIP, clips_of
from testbed.experiments.studies.batch import DEFAULT_SEEDS, Batch, Progress
from testbed.experiments.studies.results import Study, rests_on_drift
from testbed.model.scenario import Scenario
from testbed.trackers.building import DEFAULT_TIMEOUT

MAX_CELLS = 10_000


def study(
    scenario: Scenario,
    vary: Mapping[str, Iterable[Any]] | None = None,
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
) -> Study:
    """Run seeds 0 to `seeds` - 1 of every combination of the values in `vary`.

    `out` is a CSV file, or a folder in which one is named. Runs are saved there as they finish,
    and the same call goes on from them, unless `fresh`. `force` replaces a file that holds
    something else. `drift` judges by the drift onset even where the oracle holds. `timeout` is
    the seconds that a user's tracker may take for one frame. A folder adds the axis "clip".
    """
    axes: dict[str, list[Any]] = {CLIP: list(clips)} if (clips := clips_of(scenario)) else {}
    axes |= {
        scenario.key(key): _distinct(scenario, key, values) for key, values in (vary or {}).items()
    }
    if (size := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"a grid has at most {MAX_CELLS:,} cells, not {size:,}")
    plan = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    with Batch(
        scenario, plan, seeds, drift=drift, out=out, force=force, fresh=fresh, jobs=jobs,
        scheduler=scheduler, timeout=timeout, progress=progress,
    ) as batch:  # fmt: skip
        cells = batch.run(plan)
        return batch.finish(cells, drift or rests_on_drift(cells))


def _distinct(scenario: Scenario, key: str, values: Iterable[Any]) -> list[Any]:
    listed = [] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
    if not listed:
        raise InputError(f"give {key} a list of values to vary over")
    if len(listed) > MAX_CELLS:
        raise InputError(f"a grid has at most {MAX_CELLS:,} cells")
    is_clip = scenario.key(key) == CLIP
    if len({v if is_clip else scenario.with_settings({key: v}) for v in listed}) < len(listed):
        raise InputError(f"{key} is given the same value twice")
    return listed

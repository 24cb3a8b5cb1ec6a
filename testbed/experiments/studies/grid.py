"""A study over a grid of settings."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from rbfcore.errors import InputError
from testbed.experiments.studies.batch import DEFAULT_SEEDS, Batch, Progress
from testbed.experiments.studies.results import Study
from testbed.model.scenario import Scenario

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
    progress: Progress | None = None,
) -> Study:
    """Run seeds 0 to `seeds` - 1 of every combination of the values in `vary`.

    `out` is a CSV file, or a folder in which one is named. Runs are saved there as they finish,
    and the same call goes on from them, unless `fresh`. `force` replaces a file that holds
    something else. `drift` judges by the drift onset.
    """
    axes = {
        scenario.key(key): _distinct(scenario, key, values) for key, values in (vary or {}).items()
    }
    if (size := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"a grid has at most {MAX_CELLS:,} cells, not {size:,}")
    plan = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    with Batch(
        scenario, plan, seeds, out=out, force=force, fresh=fresh, jobs=jobs,
        scheduler=scheduler, progress=progress,
    ) as batch:  # fmt: skip
        return batch.finish(batch.run(plan), drift)


def _distinct(scenario: Scenario, key: str, values: Iterable[Any]) -> list[Any]:
    listed = [] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
    if not listed:
        raise InputError(f"give {key} a list of values to vary over")
    if len(listed) > MAX_CELLS:
        raise InputError(f"a grid has at most {MAX_CELLS:,} cells")
    if len({scenario.with_settings({key: value}) for value in listed}) < len(listed):
        raise InputError(f"{key} is given the same value twice")
    return listed

"""Runs cells over seeds, saving each run as it ends and skipping those already saved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rbfcore.errors import InputError
from testbed.engine.sequence import open_scenario
from testbed.experiments.studies import fingerprint
from testbed.experiments.studies.results import Cell, Study
from testbed.experiments.studies.rows import Row, rows_of_run
from testbed.experiments.studies.store import ResultsFile
from testbed.experiments.workers import WorkerDiedError, Workers
from testbed.model.scenario import Scenario
from testbed.trackers.building import DEFAULT_TIMEOUT
from testbed.trackers.isolation import close_hosts
from testbed.trackers.registry import PEERS, REGISTRY

DEFAULT_SEEDS = 20
MAX_RUNS = 10_000_000
CLICK_SCATTER = 1.0  # px; a recording is the same under every seed but for this
_FRAMES_A_JOB = 1200  # about a fifth of a second, beside which sending a job costs nothing

Progress = Callable[[int], None]  # called with the number of runs just finished


@dataclass(frozen=True)
class _Job:
    cell: int
    scenario: Scenario
    seeds: list[int]
    code: str


def _work(job: _Job) -> tuple[int, list[Row]]:
    if fingerprint.tracker_code(job.scenario) != job.code:
        raise InputError(
            "a worker has other code, of rbftrack or a tracker, than the study began with"
        )
    return job.cell, [
        row for seed in job.seeds for row in rows_of_run(job.scenario, seed, DEFAULT_TIMEOUT)
    ]


def varied_by_seed(scenario: Scenario) -> Scenario:
    if scenario.recording and scenario.marks.click is None:
        return scenario.with_settings({"marks.click": CLICK_SCATTER})
    return scenario


class Batch:
    """A context manager. `plan` lists the settings that will be tried, or that bound them."""

    def __init__(
        self, scenario: Scenario, plan: Sequence[Mapping[str, Any]], seeds: int, *,
        out: str | Path | None, force: bool, fresh: bool, jobs: int | None, scheduler: str | None,
        progress: Progress | None,
    ) -> None:  # fmt: skip
        if not 1 <= seeds * len(plan) <= MAX_RUNS:
            raise InputError(f"a study takes 1 to {MAX_RUNS:,} runs, not {seeds * len(plan):,}")
        scenario = varied_by_seed(scenario.resolved())
        self.scenario, self._seeds = scenario, seeds
        self._progress = progress or (lambda runs: None)
        self._trackers = list(scenario.roster())
        self.reused = 0  # runs that were read from the file
        keys = [scenario.key(key) for key in plan[0]]
        for key in keys:
            if (owner := key.partition(".")[0]) in REGISTRY and owner not in self._trackers:
                raise InputError(f"varying {key} changes nothing, as {owner} is not being run")
        planned = [self._cell(values).scenario for values in plan]
        # Refuse a missing file now, in one line, and not as a thousand failed runs.
        for each in {tuple(each.files().values()): each for each in planned}.values():
            if each.files():
                open_scenario(each, 0)
        self._code = fingerprint.tracker_code(scenario)
        self._stack = ExitStack()
        self._stack.callback(close_hosts)
        self._file: ResultsFile | None = None
        if out is not None:
            identity = fingerprint.digest(
                [each.model_dump(exclude={"name"}) for each in planned],
                self._code,
                fingerprint.libraries(scenario),
                fingerprint.input_files(planned),
            )
            inputs = list({path for each in planned for path in each.inputs()})
            self._file = ResultsFile(Path(out), scenario.name, identity, keys, inputs, force, fresh)
        self._workers = self._stack.enter_context(Workers(jobs, scheduler))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    def run(self, settings: Sequence[Mapping[str, Any]]) -> list[Cell]:
        cells = [self._cell(values) for values in settings]
        if self._file:
            for cell in cells:
                cell.rows.extend(self._file.saved(cell, self._trackers, self._seeds))
            saved = sum(len(cell.rows) for cell in cells) // len(self._trackers)
            self.reused += saved
            self._progress(saved)
        try:
            for index, rows in self._workers.map(_work, self._jobs(cells)):
                cells[index].rows.extend(rows)
                if self._file:
                    self._file.append(cells[index], rows)
                self._progress(len(rows) // len(self._trackers))
        except WorkerDiedError as error:
            kept = f"; {self.path} has the finished runs, and the same command goes on from there"
            raise WorkerDiedError(f"{error}{kept if self._file else ''}") from None
        for cell in cells:
            cell.rows.sort(key=lambda row: (row.seed, self._trackers.index(row.tracker)))
        return cells

    def finish(self, cells: list[Cell], drift: bool) -> Study:
        """The file takes the order of these cells, so that it is the same however it was run."""
        if self._file:
            self._file.sort(cells, self._trackers)
        return Study(self.scenario, self._seeds, cells, drift, self.path, self.reused)

    def _cell(self, values: Mapping[str, Any]) -> Cell:
        scenario = self.scenario.with_settings(values)
        settings = scenario.settings()
        return Cell(
            {key: settings[key] for key in map(scenario.key, values)},
            scenario.with_absolute_paths(),
            [],
        )

    def _jobs(self, cells: Sequence[Cell]) -> Iterator[_Job]:
        for index, cell in enumerate(cells):
            done = {row.seed for row in cell.rows}
            seeds = [seed for seed in range(self._seeds) if seed not in done]
            ours_only = (
                not cell.scenario.recording and set(self._trackers) <= REGISTRY.keys() - PEERS
            )
            size = max(_FRAMES_A_JOB // cell.scenario.clock.frames, 1) if ours_only else 1
            size = min(size, -(-self._seeds // self._workers.count))
            for first in range(0, len(seeds), size):
                yield _Job(index, cell.scenario, seeds[first : first + size], self._code)

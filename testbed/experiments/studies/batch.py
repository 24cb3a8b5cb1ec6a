"""Runs cells over seeds, saving each run as it ends and skipping those already saved."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rbfcore.errors import InputError
from testbed.engine.sequence import open_scenario
from testbed.experiments.clips import CLIP, clips_of, left_out, named_clip
from testbed.experiments.studies import fingerprint
from testbed.experiments.studies.data_files import (
    DataFiles,
    Opened,
    meshes_sent,
    opened_by_trackers,
)
from testbed.experiments.studies.layout import Plan
from testbed.experiments.studies.results import Cell, Study
from testbed.experiments.studies.rows import Row, rows_of_run
from testbed.experiments.studies.store import ResultsFile, results_path
from testbed.experiments.workers import WorkerDiedError, Workers
from testbed.io.locks import locked
from testbed.io.writing import check_outputs
from testbed.model.scenario import Scenario
from testbed.trackers.isolation import close_hosts
from testbed.trackers.registry import PEERS, REGISTRY

DEFAULT_SEEDS = 20
MAX_RUNS = 10_000_000
CLICK_SCATTER = 1.0  # px; a recording is the same under every seed but for this
_FRAMES_A_JOB = 1200  # about a fifth of a second, beside which sending a job costs nothing

Progress = Callable[[int], None]  # called with the number of runs just finished


@dataclass(frozen=True)
class _Conditions:
    """What every job of a study must find, wherever it runs."""

    folder: Path
    files: list[Path]
    source: str  # the digest of those files and of our code
    timeout: float | None


@dataclass(frozen=True)
class _Job:
    cell: int
    scenario: Scenario
    seeds: list[int]
    conditions: _Conditions


def _work(job: _Job) -> tuple[int, list[Row], Opened]:
    conditions = job.conditions
    if fingerprint.source(conditions.files) != conditions.source:
        raise InputError(
            "a worker has other code, of rbftrack or a tracker, than the study began with"
        )
    with suppress(OSError):  # a cluster's worker starts elsewhere, and may have no such folder
        os.chdir(conditions.folder)
    rows = [
        row for seed in job.seeds for row in rows_of_run(job.scenario, seed, conditions.timeout)
    ]
    opened = opened_by_trackers(job.scenario)
    opened.files.update((m, False) for seed in job.seeds for m in meshes_sent(job.scenario, seed))
    return job.cell, rows, opened


def varied_by_seed(scenario: Scenario) -> Scenario:
    if scenario.recording and scenario.marks.click is None:
        return scenario.with_settings({"marks.click": CLICK_SCATTER})
    return scenario


class Batch:
    """A context manager. `plan` lists the settings that will be tried, or that bound `search`.

    `hunt` is all that a hunt's choice of runs depends on. With no `timeout`, users' trackers run
    in the worker's own process, where the files that they read can't be seen.
    """

    def __init__(
        self, scenario: Scenario, plan: Sequence[Mapping[str, Any]], seeds: int, *,
        drift: bool, out: str | Path | None, force: bool, fresh: bool, jobs: int | None,
        scheduler: str | None, timeout: float | None, progress: Progress | None,
        search: tuple[str, float, float] | None = None, fractions: bool = False,
        hunt: object = None,
    ) -> None:  # fmt: skip
        if not 1 <= seeds * len(plan) <= MAX_RUNS:
            raise InputError(f"a study takes 1 to {MAX_RUNS:,} runs, not {seeds * len(plan):,}")
        if timeout is None and out is not None:
            raise InputError("runs are saved only with a timeout")
        if timeout is not None and not timeout > 0:
            raise InputError(f"a timeout is a number of seconds above 0, not {timeout:g}")
        scenario = varied_by_seed(scenario.resolved())
        self.scenario, self._seeds, self._clips = scenario, seeds, clips_of(scenario)
        self._progress = progress or (lambda runs: None)
        self._trackers = list(scenario.roster())
        self.reused = 0  # runs that were read from the file
        cells = [self._cell(values) for values in plan]
        keys, planned = list(cells[0].values), [cell.scenario for cell in cells]
        for key in keys:
            if (owner := key.partition(".")[0]) in REGISTRY and owner not in self._trackers:
                raise InputError(f"varying {key} changes nothing, as {owner} is not being run")
        if not any(each.is_steered for each in planned):
            for idle in filter(None, (each.idle_mount for each in planned)):
                raise InputError(idle)
        self._check_files(planned)
        is_local = timeout is None and jobs == 1 and not scheduler
        code = fingerprint.users_code([] if is_local else planned)
        self._conditions = _Conditions(
            Path.cwd(), code.files, fingerprint.source(code.files), timeout
        )
        self._file: ResultsFile | None = None
        with ExitStack() as stack:
            close_hosts()  # one left from an earlier run may hold old weights
            stack.callback(close_hosts)
            if out is not None:
                identity = fingerprint.digest(
                    [each.model_dump(exclude={"name"}) for each in planned], keys, search,
                    self._conditions.source, code.pickles, fingerprint.libraries(scenario, code),
                    fingerprint.input_files(planned), hunt,
                )  # fmt: skip
                path = results_path(Path(out), scenario.name, identity)
                check_outputs([path], {file for each in planned for file in each.inputs()}, True)
                in_use = "is in use by another study: wait for it, or choose another --out"
                stack.enter_context(locked(path, 0, in_use))
                stated = Plan(
                    scenario=scenario.name, seeds=seeds, cells=len(plan), drift=drift,
                    search=search, fractions=fractions, hunt=hunt is not None,
                )  # fmt: skip
                data = DataFiles(code, planned, path)
                self._file = ResultsFile(path, identity, keys, stated, data, force, fresh)
            self._workers = stack.enter_context(Workers(jobs, scheduler))
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def notes(self) -> list[str]:
        return left_out(self.scenario) + (self._file.notes if self._file else [])

    def run(
        self, settings: Sequence[Mapping[str, Any]], seeds: Sequence[Sequence[int]] | None = None
    ) -> list[Cell]:
        """`seeds` gives each cell its own."""
        cells = [self._cell(values) for values in settings]
        seeds = seeds or [range(self._seeds)] * len(cells)
        if self._file and (timeout := self._conditions.timeout):
            for cell, own in zip(cells, seeds, strict=True):
                cell.rows.extend(self._file.saved(cell, own, self._trackers, timeout))
            saved = sum(len(cell.rows) for cell in cells) // len(self._trackers)
            self.reused += saved
            self._progress(saved)
        try:
            for index, rows, opened in self._workers.map(_work, self._jobs(cells, seeds)):
                cells[index].rows.extend(rows)
                if self._file:
                    self._file.append(cells[index], rows, opened)
                self._progress(len(rows) // len(self._trackers))
        except WorkerDiedError as error:
            if not self._file:
                raise
            kept = "has the finished runs, and the same command goes on from there"
            raise WorkerDiedError(f"{error}; {self._file.path} {kept}") from None
        for cell in cells:
            cell.rows.sort(key=lambda row: (row.seed, self._trackers.index(row.tracker)))
        return cells

    def finish(self, cells: list[Cell], drift: bool) -> Study:
        """The file takes the order of these cells, so that it is the same however it was run."""
        if self._file:
            self._file.sort(cells, self._trackers)
        return Study(self.scenario, self._seeds, cells, drift, self.path, self.reused, self.notes)

    def _check_files(self, planned: Sequence[Scenario]) -> None:
        """Refuse a missing file now, and not as a thousand failed runs. Of clips, one will do."""
        problems = []
        for each in {tuple(each.files().values()): each for each in planned}.values():
            try:
                if each.files():
                    open_scenario(each, 0)
                if self._clips:
                    return
            except InputError as error:
                problems.append(error)
        if problems:
            raise problems[0]

    def _cell(self, values: Mapping[str, Any]) -> Cell:
        clip = {key: value for key, value in values.items() if key == CLIP}
        values = {key: value for key, value in values.items() if key != CLIP}
        scenario = named_clip(self._clips, clip[CLIP]) if clip else self.scenario
        scenario = scenario.with_settings(values)
        settings = scenario.settings()
        keys = (key if key in settings else scenario.key(key) for key in values)
        typed = {key: settings[key] for key in keys}
        return Cell(clip | typed, scenario.with_absolute_paths(), [])

    def _jobs(self, cells: Sequence[Cell], wanted: Sequence[Sequence[int]]) -> Iterator[_Job]:
        for index, cell in enumerate(cells):
            done = {row.seed for row in cell.rows}
            seeds = [seed for seed in wanted[index] if seed not in done]
            ours_only = (
                not cell.scenario.recording and set(self._trackers) <= REGISTRY.keys() - PEERS
            )
            size = max(_FRAMES_A_JOB // cell.scenario.clock.frames, 1) if ours_only else 1
            size = min(size, -(-self._seeds // self._workers.count))
            for first in range(0, len(seeds), size):
                yield _Job(index, cell.scenario, seeds[first : first + size], self._conditions)

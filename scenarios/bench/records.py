"""One tracker's figures on one scene or clip: made now, or read from an earlier report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from rbfcore.errors import InputError
from reports.words import count
from scenarios.bench.corpora import Entry
from testbed.experiments.benchmark import Protocol, Result, benchmark
from testbed.io.reading import reading, require_file

MAX_BYTES = 256 * 2**20

Share = Annotated[float | None, Field(ge=0, le=1)]
Place = tuple[str, str, int | None]  # corpus, scene and seed


class Record(BaseModel, frozen=True, allow_inf_nan=False):
    """docs/method.md defines the figures. None stands for one with no frames behind it."""

    corpus: str
    scene: str
    seed: int | None  # None for a clip
    set_aside: bool
    conditions: str
    tracker: str
    failure: str | None
    held: Share
    lost: Share
    wrong: Share
    confidently_wrong: Share
    boxed: bool
    capped: float | None
    delta_average: Share
    lost_if_hidden: Share
    within_2u: Share
    microseconds: float

    @property
    def place(self) -> Place:
        return self.corpus, self.scene, self.seed

    @property
    def key(self) -> tuple[Place, str]:
        return self.place, self.tracker


class _Report(BaseModel):
    version: Literal[1]
    results: list[Record] = Field(min_length=1)


def read_records(path: Path) -> list[Record]:
    with reading(path, "a benchmark's results"):
        require_file(path)
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB")
        try:
            return _Report.model_validate_json(path.read_bytes()).results
        except ValidationError:
            raise InputError(f"{path} is not the accuracy that `bench --json` gives") from None


@dataclass(frozen=True)
class Trial:
    """The entry's trackers, to be run on it."""

    entry: Entry
    protocol: Protocol

    @property
    def place(self) -> Place:
        return self.entry.corpus, self.entry.scenario.name, self.entry.seed

    @property
    def conditions(self) -> str:
        """All that was asked for which changes a figure, but the trackers' own settings."""
        protocol, every = self.protocol, self.protocol.mark_every
        marks = count(protocol.mark_count or 1, "mark")
        words = [f"a mark every {count(every, 'frame')}" if every else marks]
        words += ["H.264"] * (protocol.h264 and not self.entry.scenario.recording)
        return ", ".join([*words, *["loose"] * protocol.loose, *self.entry.changes])

    def take(self, earlier: Iterable[Record], besides: Sequence[str]) -> list[Record]:
        """The earlier records of this trial, less those of the trackers with these specs."""
        anew = {self.entry.scenario.tracker(spec).name for spec in besides}
        place = self.place
        taken = [each for each in earlier if each.scene == place[1] and each.place == place]
        taken = [each for each in taken if each.tracker not in anew]
        for each in taken:
            if each.conditions != self.conditions:
                raise InputError(
                    f"the earlier results on {each.corpus} are from {each.conditions}, "
                    f"and these would be from {self.conditions}"
                )
        return [each.model_copy(update={"set_aside": self.entry.set_aside}) for each in taken]

    def without(self, records: Iterable[Record]) -> Self:
        scenario, done = self.entry.scenario, {record.tracker for record in records}
        left = tuple(spec for spec in scenario.trackers if scenario.tracker(spec).name not in done)
        scenario = scenario.model_copy(update={"trackers": left})
        return replace(self, entry=replace(self.entry, scenario=scenario))

    def run(self) -> list[Record]:
        if not self.entry.scenario.trackers:
            return []
        results = benchmark(self.entry.scenario, self.entry.seed or 0, self.protocol)
        return [self._record(name, result) for name, result in results.items()]

    def _record(self, tracker: str, result: Result) -> Record:
        entry, score = self.entry, result.score
        return Record(
            corpus=entry.corpus,
            scene=entry.scenario.name,
            seed=entry.seed,
            set_aside=entry.set_aside,
            conditions=self.conditions,
            tracker=tracker,
            failure=result.failure,
            **vars(result.holding),
            boxed=result.boxed,
            capped=score.capped,
            delta_average=score.delta_average,
            lost_if_hidden=score.lost_while_hidden / score.hidden if score.hidden else None,
            within_2u=result.covered,
            microseconds=result.seconds * 1e6,
        )

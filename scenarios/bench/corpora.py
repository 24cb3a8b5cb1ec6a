"""From the names that `bench` is given to its corpora of scenes and clips."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rbfcore.errors import InputError, unknown_name
from scenarios import catalogue
from scenarios.bench.suites import SUITES
from testbed.experiments.clips import find_clips
from testbed.model.scenario import Scenario
from testbed.parts.text import setting_text

DEFAULT_SUITE = "nose"
SCENARIOS = "scenarios"  # the corpus of those that are named one by one
SET_ASIDE_EVERY = 3


@dataclass(frozen=True)
class Entry:
    """One seed of a scene, or one clip."""

    corpus: str
    scenario: Scenario
    seed: int | None = None  # a recording is the same under every seed
    loose: bool = False
    set_aside: bool = False
    changes: tuple[str, ...] = ()  # what --set did to its pictures or its reference


@dataclass(frozen=True)
class Selection:
    """A folder that is `loose` or `set_aside` need not be among the `names` too."""

    names: Sequence[str]
    loose: Sequence[Path]
    set_aside: Sequence[Path]
    tuning: bool  # leave out what is set aside
    seeds: range
    settings: Mapping[str, object]

    def entries(self, trackers: Sequence[str], default: str | None) -> list[Entry]:
        """`default` is the suite to take if nothing is named."""
        entries = []
        for entry in [*self._scenes(default), *self._clips()]:
            plain = entry.scenario.with_trackers(*trackers).resolved()
            scenario = plain.with_settings(self.settings)
            before, after = plain.world_settings(), scenario.world_settings()
            changes = tuple(f"{k}={setting_text(v)}" for k, v in after.items() if v != before[k])
            entries.append(replace(entry, scenario=scenario, changes=changes))
        return entries

    def _scenes(self, default: str | None) -> Iterator[Entry]:
        names = [name for name in dict.fromkeys(self.names) if not _is_folder(name)]
        if default and not (self.names or self.loose or self.set_aside):
            names = [default]
        for name in names:
            if name in SUITES:
                members = {each: catalogue.load(each) for each in SUITES[name].scenarios}
                yield from (
                    Entry(name, members[n], seed) for n, seed in SUITES[name].runs(self.seeds)
                )
            elif catalogue.has(name):
                scenario = catalogue.load(name)
                seeds = [None] if scenario.recording else self.seeds
                yield from (Entry(SCENARIOS, scenario, seed) for seed in seeds)
            else:
                hint = f"give a folder of clips, a scenario or a suite: {', '.join(SUITES)}"
                raise unknown_name("scenario", name, [*catalogue.SCENARIOS, *SUITES], hint)

    def _clips(self) -> Iterator[Entry]:
        given = [*map(Path, filter(_is_folder, self.names)), *self.set_aside, *self.loose]
        folders = {folder.resolve(): folder for folder in given}
        loose, split = ({f.resolve() for f in each} for each in (self.loose, self.set_aside))
        taken = [SCENARIOS, *SUITES, *(place.name for place in folders)]
        for place, folder in folders.items():
            if not place.is_dir():
                raise InputError(f"{folder} is not a folder")
            corpus = place.name if taken.count(place.name) == 1 else f"{folder}/"
            for number, (name, files) in enumerate(sorted(find_clips(folder).items()), 1):
                aside = place in split and number % SET_ASIDE_EVERY == 0
                if not (aside and self.tuning):
                    clip = Scenario(name=name).on_video(*files)
                    yield Entry(corpus, clip, loose=place in loose, set_aside=aside)


def _is_folder(name: str) -> bool:
    return name not in SUITES and not catalogue.has(name) and Path(name).is_dir()

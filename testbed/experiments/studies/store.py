"""A running study's CSV file: a row for each run and tracker, added as each run ends."""

from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path

from rbfcore.errors import InputError
from testbed.experiments.replay import NO_COMMAND, replay_command
from testbed.experiments.studies import layout
from testbed.experiments.studies.data_files import DataFiles, Opened
from testbed.experiments.studies.fingerprint import digest
from testbed.experiments.studies.layout import Plan, Record
from testbed.experiments.studies.results import Cell
from testbed.experiments.studies.rows import Row
from testbed.io.reading import cause_of
from testbed.io.writing import unused_name, write_text

Key = tuple[str, int, str]  # cell, seed and tracker


def results_path(out: Path, name: str, study: str) -> Path:
    """`out` is the file, or a folder in which it is named after the scenario."""
    if out.is_dir() or not out.suffix:
        out.mkdir(exist_ok=True)
        return out / f"{Path(name).absolute().stem}-{study}.csv"
    return out


class ResultsFile:
    """`study` is a digest of all that the results depend on. Rows of another are never touched."""

    def __init__(
        self, path: Path, study: str, keys: Sequence[str], plan: Plan, data: DataFiles,
        force: bool, fresh: bool,
    ) -> None:  # fmt: skip
        self.path, self._study, self._plan, self._data = path, study, plan, data
        self._header = layout.header(keys)
        self._replays: dict[str, str] = {}
        self._records: dict[Key, Record] = {}
        self.notes: list[str] = []
        try:
            self._keep(self._reusable(force, fresh))
        except InputError:
            if not force:
                raise
        # A run that crashed or timed out may have ended before it read its files.
        cut_short = {key[:2] for key, each in self._records.items() if not each.row.stands(inf)}
        self._saved_cells = {key[0] for key in self._records if key[:2] not in cut_short}
        self._rewrite(self._records)

    def saved(
        self, cell: Cell, seeds: Iterable[int], trackers: Sequence[str], timeout: float
    ) -> Iterable[Row]:
        """The rows of those runs that were saved whole, and that would come out the same."""
        name = digest(cell.values)
        for seed in seeds:
            records = [self._records.get((name, seed, tracker)) for tracker in trackers]
            rows = [each.row for each in records if each and each.row.stands(timeout)]
            if len(rows) == len(trackers):
                yield from rows

    def append(self, cell: Cell, rows: Iterable[Row], opened: Opened) -> None:
        name = digest(cell.values)
        self._check_data(name, opened)
        if name not in self._replays:
            # Only the seed differs between a cell's commands, and it stands last.
            self._replays[name] = replay_command(cell.scenario, 0).removesuffix("0")
        records = []
        for row in rows:
            replay = f"{self._replays[name]}{row.seed}"
            if row.timed_out and not replay.startswith(NO_COMMAND):
                replay += f" --timeout {row.timed_out:g}"
            records.append(Record(cell.values, row, replay, name))
        self._keep(records)
        self._data.add(opened)
        try:
            with self.path.open("a", encoding="utf-8", errors="replace", newline="") as file:
                file.write("".join(self._lines(records)))
        except OSError as error:
            raise InputError(f"{self.path} can't be written: {cause_of(error)}") from error

    def sort(self, cells: Sequence[Cell], trackers: Sequence[str]) -> None:
        places = {digest(cell.values): place for place, cell in enumerate(cells)}

        def place(key: Key) -> tuple[int, str, int, int]:
            return places.get(key[0], len(cells)), *key[:2], trackers.index(key[2])

        self._rewrite(sorted(self._records, key=place))

    def _check_data(self, cell: str, opened: Opened) -> None:
        """Another cell may well read other files, but the runs of one cell should not."""
        if self._saved_cells and (new := self._data.unknown(opened)):
            problem = f"a new run reads {new}, which the runs saved in {self.path} did not"
            if cell in self._saved_cells:
                raise InputError(f"{problem}: choose another --out, or repeat them with --fresh")
            if not self.notes:
                self.notes.append(f"{problem}; if they would now, pass --fresh")

    def _reusable(self, force: bool, fresh: bool) -> list[Record]:
        if not self.path.exists() or not self.path.stat().st_size:
            return []
        way_on = "choose another --out, or replace it with --force"
        try:
            sheet = layout.read_sheet(self.path)
        except InputError as error:
            raise InputError(f"{error}: {way_on}") from None
        if sheet.studies and self._study not in sheet.studies:
            raise InputError(
                f"{self.path} was written with other settings, files or code: {way_on}"
            )
        if fresh or not sheet.studies:
            return []
        if not force and (sheet.damage or len(sheet.studies) > 1):
            problem = sheet.damage or f"{self.path} holds another study's rows too; delete them"
            raise InputError(f"{problem}, or pass --force to repeat such runs")
        if len(sheet.studies) > 1:
            return []
        if sheet.records and (changed := self._data.changed(sheet.data_files)):
            old = self.path.replace(unused_name(self.path, "old"))
            self.notes.append(
                f"{changed} has changed, so every run was repeated; {old} has the old"
            )
            return []
        return sheet.records

    def _keep(self, records: Iterable[Record]) -> None:
        self._records |= {(each.cell, each.row.seed, each.row.tracker): each for each in records}

    def _lines(self, records: Iterable[Record]) -> Iterable[str]:
        return layout.lines(records, self._study, self._plan, self._data.states)

    def _rewrite(self, order: Iterable[Key]) -> None:
        lines = self._lines(self._records[key] for key in order)
        write_text(self.path, [self._header, *lines], force=True)

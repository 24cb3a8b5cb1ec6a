"""A study's CSV file: a row for each run and tracker, added as each run ends."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path

from pydantic import TypeAdapter

from rbfcore.errors import InputError
from testbed.experiments.replay import replay_command
from testbed.experiments.studies.fingerprint import digest
from testbed.experiments.studies.results import Cell
from testbed.experiments.studies.rows import Row
from testbed.io.tables import spreadsheet_text
from testbed.io.writing import check_outputs, write_text
from testbed.measures.error import Score
from testbed.parts.text import setting_text

VERSION = "1"
_ONSETS = ("onset", "drift_onset")
_FIGURES = [
    column
    for name in (field.name for field in fields(Score))
    for column in ((name, f"{name}_censored_at") if name in _ONSETS else (name,))
]
_SCORE = TypeAdapter(Score)

Key = tuple[str, int, str]  # cell, seed and tracker


class ResultsFile:
    """`study` is a digest of all that the results depend on. Rows of another are never touched."""

    def __init__(
        self, out: Path, name: str, study: str, keys: Sequence[str], inputs: Sequence[Path],
        force: bool, fresh: bool,
    ) -> None:  # fmt: skip
        if out.is_dir() or not out.suffix:
            out.mkdir(exist_ok=True)
            out = out / f"{Path(name).stem}-{study}.csv"
        check_outputs([out], inputs, force=True)
        self.path, self._study = out, study
        self._columns = [*keys, "seed", "tracker", "failure", *_FIGURES]
        self._columns += ["replay", "cell", "study", "version"]
        try:
            lines = self._read() if out.exists() else {}
            self._saved = {key: self._row(line) for key, line in lines.items()}
        except InputError:
            if not force:
                raise
            fresh = True
        if fresh:
            lines, self._saved = {}, {}
        self._rewrite(lines.values())

    def saved(self, cell: Cell, trackers: Sequence[str], seeds: int) -> Iterable[Row]:
        """The rows of those runs that were saved whole."""
        name = _cell_name(cell)
        for seed in range(seeds):
            if all((name, seed, tracker) in self._saved for tracker in trackers):
                yield from (self._saved[name, seed, tracker] for tracker in trackers)

    def append(self, cell: Cell, rows: Iterable[Row]) -> None:
        values = [
            setting_text(value) if isinstance(value, int | float) else _text(value)
            for value in cell.values.values()
        ]
        name = _cell_name(cell)
        # Only the seed differs between a cell's commands, and it stands last.
        replay = replay_command(cell.scenario, 0).removesuffix("0")
        lines = [
            _line(
                [
                    *values, row.seed, row.tracker, spreadsheet_text(row.failure),
                    *(row.score.as_json().values() if row.score else [""] * len(_FIGURES)),
                    f"{replay}{row.seed}", name, self._study, VERSION,
                ]
            )
            for row in rows
        ]  # fmt: skip
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write("".join(lines))

    def sort(self, cells: Sequence[Cell], trackers: Sequence[str]) -> None:
        places = {_cell_name(cell): place for place, cell in enumerate(cells)}
        lines = self._read()
        order = sorted(
            lines,
            key=lambda key: (places.get(key[0], len(cells)), *key[:2], trackers.index(key[2])),
        )
        self._rewrite(lines[key] for key in order)

    def _rewrite(self, lines: Iterable[str]) -> None:
        write_text(self.path, [_line(self._columns), *lines], force=True)

    def _read(self) -> dict[Key, str]:
        lines = {}
        try:
            with self.path.open(encoding="utf-8", newline="") as file:
                if file.readline() not in ("", _line(self._columns)):
                    raise self._foreign()
                # A last line with no end was cut off when the study was killed.
                for line in (line for line in file if line.endswith("\n")):
                    cells = self._cells(line)
                    if (cells["study"], cells["version"]) != (self._study, VERSION):
                        raise self._foreign()
                    lines[cells["cell"], int(cells["seed"]), cells["tracker"]] = line
        except (ValueError, csv.Error):
            raise self._foreign() from None
        return lines

    def _cells(self, line: str) -> dict[str, str]:
        return dict(zip(self._columns, next(csv.reader([line])), strict=True))

    def _row(self, line: str) -> Row:
        cells = self._cells(line)
        figures: dict[str, object] = {name: cells[name] or None for name in _FIGURES}
        for name in _ONSETS:
            figures[name] = {"frame": figures[name], "censored_at": figures[f"{name}_censored_at"]}
        try:
            score = None if cells["failure"] else _SCORE.validate_python(figures)
        except ValueError:
            raise self._foreign() from None
        return Row(int(cells["seed"]), cells["tracker"], score, cells["failure"].removeprefix("'"))

    def _foreign(self) -> InputError:
        return InputError(
            f"{self.path} was written with other settings, files or code, or was edited: "
            "choose another --out, or replace it with --force"
        )


def _cell_name(cell: Cell) -> str:
    return digest(cell.values)


def _text(value: object) -> str:
    return spreadsheet_text(setting_text(value))


def _line(cells: Iterable[object]) -> str:
    """One row on one line, which is what lets a cut-off row be told from a whole one."""
    line = io.StringIO()
    flat = (" ".join(cell.splitlines()) if isinstance(cell, str) else cell for cell in cells)
    csv.writer(line, lineterminator="\n").writerow(flat)
    return line.getvalue()

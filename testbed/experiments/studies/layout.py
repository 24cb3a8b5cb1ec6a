"""The columns of a study's CSV file: a row as a line, and lines as checked rows."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from rbfcore.errors import InputError
from testbed.experiments.studies.fingerprint import digest
from testbed.experiments.studies.rows import Row
from testbed.io.marks.builder import FormatError
from testbed.io.marks.table import Table, TableFinder
from testbed.io.tables import spreadsheet_text
from testbed.measures.error import ERROR_CAP, Score
from testbed.model.scenario import Scenario
from testbed.parts.text import literal, setting_text

VERSION = 2
_ONSETS = ("onset", "drift_onset")
_FIGURES = [
    column
    for name in (field.name for field in fields(Score))
    for column in ((name, f"{name}_censored_at") if name in _ONSETS else (name,))
]
_NEEDED = {"seed", "tracker", "failure", "replay", "cell", "study", "version"}
_SCORE = TypeAdapter(Score)
_DATA_FILES = TypeAdapter(dict[str, str])


class Plan(BaseModel, frozen=True):
    """What the study set out to do."""

    scenario: str
    seeds: int
    cells: int
    drift: bool = False
    search: tuple[str, int | float, int | float] | None = None  # the key, and the range's ends
    fractions: bool = False  # the ends are whole numbers, though the setting takes others too
    hunt: bool = False  # the rows are a hunt's, each with settings and a seed of its own


@dataclass(frozen=True, slots=True)
class Record:
    """A row, with all that the file says about it."""

    values: dict[str, Any]
    row: Row
    replay: str
    cell: str


@dataclass(frozen=True)
class Sheet:
    """What a file holds. Version 1 has no plan, and no data files."""

    records: list[Record]
    studies: set[str]
    plan: Plan | None
    data_files: dict[str, str]
    damage: str | None  # which rows are not as they were written; they are not among `records`


def header(keys: Sequence[str]) -> str:
    own = ["replay", "cell", "study", "version", "settings", "plan", "data_files", "check"]
    return _line([*keys, "seed", "tracker", "failure", *_FIGURES, *own])


def lines(
    records: Iterable[Record], study: str, plan: Plan, data_files: Mapping[str, str]
) -> Iterable[str]:
    common = [plan.model_dump_json(exclude_defaults=True), json.dumps(data_files)]
    for record in records:
        row = record.row
        cells = [
            *map(_value_text, record.values.values()),
            row.seed, row.tracker, spreadsheet_text(row.failure),
            *(row.score.as_json().values() if row.score else [None] * len(_FIGURES)),
            record.replay, record.cell, study, VERSION,
            json.dumps(record.values, default=str), *common,
        ]  # fmt: skip
        # One row on one line, which is what lets a cut-off row be told from a whole one.
        texts = ["" if cell is None else " ".join(str(cell).splitlines()) for cell in cells]
        yield _line([*texts, _check(texts)])


def find_table(text: str) -> Table | None:
    return TableFinder(text).find(lambda titles: set(titles) >= _NEEDED)


def read_sheet(path: Path) -> Sheet:
    text = path.read_bytes().decode("utf-8-sig", errors="replace")
    # A last line with no end was cut off when the study was killed.
    if not (table := find_table(text[: max(map(text.rfind, "\r\n")) + 1])):
        raise InputError(f"{path} holds no study's rows")
    keys = table.header[: table.header.index("seed")]
    records, studies, plan, bad = [], set(), None, []
    data_files: dict[str, str] = {}
    seen: dict[str, dict[str, Any]] = {}
    try:
        for number, texts in (each for each in table.lines() if each[0] > table.header_line):
            cells = dict(zip(table.header, texts, strict=False))
            studies.add(cells.get("study", ""))
            try:
                if "check" in table.header or cells["version"] != "1":
                    _require(_check(texts[: table.header.index("check")]) == cells["check"])
                    if int(float(cells["version"])) > VERSION:
                        raise FormatError("a later release of rbftrack wrote it: upgrade")
                    plan = Plan.model_validate_json(cells["plan"])
                    data_files |= _DATA_FILES.validate_json(cells["data_files"])
                    values = _values(cells["settings"], keys)
                    row = _row(cells)
                else:
                    values, row = _version_1(cells, keys, seen)
                records.append(Record(values, row, cells["replay"], cells["cell"]))
            except FormatError:
                raise
            except ValueError, KeyError, TypeError:
                bad.append(number)
    except FormatError as error:
        raise InputError(f"{path}: {error}") from None
    return Sheet(records, studies, plan, data_files, _damage(path, bad, text))


def _damage(path: Path, bad: list[int], text: str) -> str | None:
    if not bad:
        return None
    # We write figures of up to 17 digits, and spreadsheets keep 15 at most.
    if len(bad) > 1 and not re.search(r"[1-9]\d{15}", text):
        return (
            f"{path}, line {bad[0]} and {len(bad) - 1:,} more: the figures are rounded, as when "
            "a spreadsheet saves the file again; use a copy from before"
        )
    more = f" and {len(bad) - 1:,} more" * (len(bad) > 1)
    return (
        f"{path}, line {bad[0]}{more}: the row was edited, or a spreadsheet saved it again; "
        "restore or delete it"
    )


def _check(texts: Iterable[str]) -> str:
    """Of the cells' values, so that only their spelling may change."""
    return digest(*map(_spelled_alike, texts))


def _spelled_alike(text: str) -> object:
    text = text.strip()
    if text[-1:].isdigit():
        with suppress(ValueError):
            return float(text) + 0.0
    return text.lower() if text.lower() in ("true", "false") else text


def _row(cells: Mapping[str, str]) -> Row:
    figures: dict[str, object] = {name: cells.get(name) or None for name in _FIGURES}
    for name in _ONSETS:
        figures[name] = {"frame": figures[name], "censored_at": figures[f"{name}_censored_at"]}
    score = None if cells["failure"] else _SCORE.validate_python(figures)
    return Row(int(cells["seed"]), cells["tracker"], score, cells["failure"].removeprefix("'"))


def _values(text: str, keys: Sequence[str]) -> dict[str, Any]:
    values = dict(json.loads(text))
    _require(list(values) == keys)
    return {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}


def _version_1(
    cells: Mapping[str, str], keys: Sequence[str], seen: dict[str, dict[str, Any]]
) -> tuple[dict[str, Any], Row]:
    """It has no check, so its cells are held against each other."""
    row, replay, texts = _row(cells), cells["replay"], [cells[key] for key in keys]
    if (name := f"{cells['cell']}{texts}") not in seen:
        seen[name] = {key: _typed(key, cells[key].removeprefix("'")) for key in keys}
    recorded = any(key.startswith("recording.") for key in keys)  # only its text gives their type
    _require(recorded or digest(seen[name]) == cells["cell"])
    _require(replay.endswith(f" --seed {row.seed}"))
    named = re.search(rf"[ :]{re.escape(row.tracker)}'? --", replay)
    by_default = "--tracker" not in replay and row.tracker in Scenario().trackers
    _require(bool(named) or by_default or row.tracker == "oracle")
    _require(row.score is None or _is_possible(row.score))
    return seen[name], row


def _typed(key: str, text: str) -> Any:
    """Only our own settings are known here, so no user's code is run."""
    with suppress(InputError, KeyError):
        return Scenario().with_settings({key: text}).settings()[key]
    return literal(text)


def _is_possible(score: Score) -> bool:
    figures = {name: value for name, value in score.as_json().items() if value is not None}
    onsets = [figures.get(f"{name}{end}", 0) for name in _ONSETS for end in ("", "_censored_at")]
    mean, most, capped = score.mean or 0, score.max or 0, score.capped or 0
    nothing_capped = not score.lost and most <= ERROR_CAP and not score.latency
    return (
        all(math.isfinite(v) and (v >= 0 or name.startswith("bias")) for name, v in figures.items())
        and max(onsets) <= score.last_frame
        and capped <= ERROR_CAP
        and mean <= most * (1 + 1e-6)
        and (not nothing_capped or math.isclose(capped, mean, rel_tol=1e-6))
    )


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


def _value_text(value: object) -> str:
    text = setting_text(value)
    return text if isinstance(value, int | float) else spreadsheet_text(text)


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()

"""A study from its rows alone. No code is run, and no file that they name is opened."""

import re
from dataclasses import replace
from pathlib import Path

from rbfcore.errors import InputError
from testbed.experiments.studies.breaking import BreakingPoints, search_again
from testbed.experiments.studies.layout import find_table, read_sheet
from testbed.experiments.studies.results import Cell, Study, rests_on_drift
from testbed.experiments.studies.rows import Row
from testbed.io.reading import reading, require_file
from testbed.model.scenario import Scenario

_SETTING = re.compile(r"""--set (['"]?)([\w.-]+)=(.*?)\1(?= --)""")


def holds_rows(path: Path) -> bool:
    with reading(path, "a saved run or a study's rows"):
        require_file(path)
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return find_table(file.read(2**14)) is not None


def load_study(path: str | Path, *, drift: bool = False) -> Study | BreakingPoints:
    """The study or the search that wrote this file, as far as it got."""
    path = Path(path)
    with reading(path, "a study's rows"):
        require_file(path)
        sheet = read_sheet(path)
    if sheet.damage:
        raise InputError(f"{sheet.damage}, or run the study again with --force")
    if len(sheet.studies) != 1:
        raise InputError(f"{path} holds {'several studies' if sheet.studies else 'no runs yet'}")
    plan, records = sheet.plan, sheet.records
    if plan and plan.hunt:
        raise InputError(f"{path} holds a hunt's runs: the same hunt shows them again")
    scenario = Scenario(name=plan.scenario if plan else path.name)
    # A search depends on its number of seeds, where a grid only gains from more.
    seeds = 1 + max(record.row.seed for record in records)
    seeds = seeds if not plan else plan.seeds if plan.search else max(plan.seeds, seeds)
    cells: dict[str, Cell] = {}
    rows: dict[tuple[str, int, str], Row] = {}
    for record in records:
        cells.setdefault(record.cell, Cell(record.values, scenario, []))
        rows[record.cell, record.row.seed, record.row.tracker] = record.row
    for (name, seed, _), row in sorted(rows.items(), key=lambda each: each[0][1]):
        if seed < seeds:
            cells[name].rows.append(row)
    study = Study(
        scenario, seeds, list(cells.values()), drift or bool(plan and plan.drift), path,
        planned=plan.cells if plan else 0,
        stored_settings={key: text for _, key, text in _SETTING.findall(records[0].replay)},
    )  # fmt: skip
    if plan and plan.search:
        return replace(search_again(study, *plan.search), fractions=plan.fractions)
    found = None if plan else _search_of_version_1(study)
    return found or replace(study, drift=study.drift or rests_on_drift(study.cells))


def _search_of_version_1(study: Study) -> BreakingPoints | None:
    """Its rows don't say so, but a search's values are just those that bisection would try."""
    values = [value for cell in study.cells for value in cell.values.values()]
    if len(study.keys) != 1 or len(values) < 4 or {type(v) for v in values} - {int, float}:
        return None
    bounds = study.keys[0], min(values), max(values)
    for drift in (False, True):
        try:
            found = search_again(replace(study, drift=drift), *bounds, as_given=True)
        except InputError:
            return None
        if found.finished and len(found.study.cells) == len(values):
            return search_again(study, *bounds) if study.drift else found
    return None

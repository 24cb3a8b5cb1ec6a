"""What the page of a study shows."""

from typing import Any

from reports.figures.study import study_figure
from reports.glossary import setting_meanings
from reports.page.downloads import download
from reports.page.parts import changed_settings
from reports.page.plots import WIDTHS, themes
from reports.page.study_csv import cell_lines, pair_lines
from reports.study_tables import cells_table, knees_table, pairs_table, pointing_table
from reports.study_trends import study_trends
from reports.study_words import breaking_verdicts, study_subtitle, study_verdicts
from testbed.experiments.studies import BreakingPoints, Study


def study_content(result: Study | BreakingPoints) -> dict[str, Any]:
    if isinstance(result, BreakingPoints):
        study, verdicts = result.study, breaking_verdicts(result)
    else:
        study, verdicts = result, [*study_verdicts(result), *study_trends(result)]
    fixed = (study.stored_settings or changed_settings(study.scenario)).items()
    pairs, name = pairs_table(study), study.scenario.name
    tables = (cells_table(study), knees_table(study), pointing_table(study), pairs)
    downloads = [download("Every cell", name, "cells", cell_lines(study))]
    if pairs.rows:
        downloads.append(download(pairs.title, name, "pairs", pair_lines(study)))
    widths = WIDTHS | {"wide": 9.0}  # it has the page's whole width
    return {
        "subtitle": study_subtitle(study),
        "verdicts": verdicts,
        "notes": [],
        "tables": [table for table in tables if table.rows],
        "downloads": downloads,
        "terms": setting_meanings(study.keys),
        "rows_file": study.file,
        "figure": {n: themes(study_figure(study, False, width)) for n, width in widths.items()},
        "settings": {key: value for key, value in fixed if key not in study.keys},
    }

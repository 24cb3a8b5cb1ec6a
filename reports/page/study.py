"""What the page of a study shows."""

from typing import Any

from reports.figures.study import study_figure
from reports.page.parts import changed_settings, figure_address, table_cells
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
    return {
        "subtitle": study_subtitle(study),
        "verdicts": verdicts,
        "notes": [],
        "tables": [
            table_cells(t)
            for f in (cells_table, knees_table, pointing_table, pairs_table)
            if (t := f(study)).rows
        ],
        "figure": figure_address(study_figure(study, titled=False)),
        "settings": {key: value for key, value in fixed if key not in study.keys},
    }

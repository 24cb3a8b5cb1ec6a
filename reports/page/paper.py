"""What the page of the paper's experiments shows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reports.figures.paper import paper_figure
from reports.glossary import ERROR, THE_ORACLE
from reports.page.downloads import download
from reports.page.parts import changed_settings
from reports.page.plots import WIDTHS, themes
from reports.paper_words import evidence_table, paper_verdicts, radii_table
from reports.tables import table_of
from testbed.experiments.findings import Findings
from testbed.io.tables import text_line


def paper_content(findings: Findings) -> dict[str, Any]:
    claims = (
        replace(evidence_table(claim), title=f"Claim {number}, {claim.verdict}: {claim.text}")
        for number, claim in enumerate(findings.claims, 1)
    )
    sheets = (table_of(each.headings, each.rows, title=each.title) for each in findings.sheets)
    name, widths = findings.scenario.name, WIDTHS | {"wide": 9.0}
    return {
        "subtitle": "the paper's experiments",
        "verdicts": paper_verdicts(findings),
        "notes": findings.notes,
        "downloads": [
            download("The evidence", name, "claims", _evidence_lines(findings)),
            download("Tables 1 to 3", name, "tables", _table_lines(findings)),
        ],
        "radii": radii_table(findings),
        "figure": {form: themes(paper_figure(findings, width)) for form, width in widths.items()},
        "terms": [ERROR, THE_ORACLE, "Divergence is the tracker's error less the oracle's."],
        "tables": [*claims, *sheets],
        "settings": changed_settings(findings.scenario),
    }


def _evidence_lines(findings: Findings) -> Iterator[str]:
    yield text_line(["claim", "radius", "verdict", "evidence", "value", "low", "high", "holds"])
    for number, each in enumerate(findings.claims, 1):
        for radius, claim in each.by_radius.items():
            for found in claim.evidence:
                figures = [*(found.measured or (None,) * 3), found.holds]
                yield text_line([number, radius, claim.verdict, found.figure, *figures])


def _table_lines(findings: Findings) -> Iterator[str]:
    yield text_line(["table", "row", "source", "mean", "std", "max"])
    for table in findings.error_tables:
        for source, figures in table.figures.items():
            for row, values in zip(table.rows, figures.tolist(), strict=True):
                yield text_line([table.title, row, source, *values])

"""What the page of the paper's experiments shows."""

from typing import Any

from reports.figures.paper import paper_figure
from reports.page.parts import changed_settings, figure_address, table_cells
from reports.paper_words import evidence_table, paper_verdicts, radii_table
from reports.tables import table_of
from testbed.experiments.findings import Findings


def paper_content(findings: Findings) -> dict[str, Any]:
    radii = radii_table(findings)
    evidence = map(evidence_table, findings.claims)
    return {
        "subtitle": "the paper's experiments",
        "verdicts": paper_verdicts(findings),
        "notes": findings.notes,
        "tables": [],
        "settings": changed_settings(findings.scenario),
        "radii": radii.title,
        "by_radius": table_cells(radii),
        "figure": figure_address(paper_figure(findings)),
        "claims": [
            (claim, table_cells(table), table.notes)
            for claim, table in zip(findings.claims, evidence, strict=True)
        ],
        "sheets": {s.title: table_cells(table_of(s.headings, s.rows)) for s in findings.sheets},
    }

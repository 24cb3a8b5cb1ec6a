"""Prints any finished result."""

from reports.results import Result
from reports.terminal.explanation import explanation_report
from reports.terminal.findings import findings_report
from reports.terminal.run import run_report
from reports.terminal.screen import console
from reports.terminal.study import breaking_report, study_report
from reports.terminal.tracks import track_report
from testbed.experiments.explain import Explanation
from testbed.experiments.findings import Findings
from testbed.experiments.studies import BreakingPoints, Study
from testbed.model.run import Run


def show(result: Result, details: bool = False) -> None:
    """`details` adds a run's bias, jitter and other measures."""
    screen = console()
    match result:
        case Run() if not result.has_reference:
            screen.print(track_report(result, screen.width))
        case Run():
            screen.print(run_report(result, screen.width, details))
        case Study():
            screen.print(study_report(result, screen.width))
        case BreakingPoints():
            screen.print(breaking_report(result))
        case Explanation():
            screen.print(explanation_report(result))
        case Findings():
            screen.print(findings_report(result, screen.width))

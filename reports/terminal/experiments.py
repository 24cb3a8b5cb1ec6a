"""The report of each result that has many runs."""

from rich.console import RenderableType

from reports.results import Experiment
from reports.terminal.findings import findings_report
from reports.terminal.hunt import hunt_report
from reports.terminal.study import breaking_report, study_report
from testbed.experiments.findings import Findings
from testbed.experiments.hunting import Hunt
from testbed.experiments.studies import BreakingPoints, Study


def experiment_report(result: Experiment, width: int, details: bool = False) -> RenderableType:
    match result:
        case Study():
            return study_report(result, width, details)
        case BreakingPoints():
            return breaking_report(result, width)
        case Hunt():
            return hunt_report(result, width)
        case Findings():
            return findings_report(result, width)

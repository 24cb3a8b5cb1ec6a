"""Prints any finished result."""

from typing import TYPE_CHECKING

from reports.terminal.run import run_report
from reports.terminal.screen import console
from reports.terminal.tracks import track_report
from testbed.model.run import Run

if TYPE_CHECKING:
    from reports.results import Result


def show(result: Result, details: bool = False) -> None:
    """`details` adds a run's bias, jitter and other measures, and a study's long tables."""
    screen = console()
    if isinstance(result, Run):
        width, scored = screen.width, result.has_reference
        screen.print(run_report(result, width, details) if scored else track_report(result, width))
        return
    # Each kind of result brings its own machinery, which is slow to import.
    from testbed.experiments.explain import Explanation

    if isinstance(result, Explanation):
        from reports.terminal.explanation import explanation_report

        screen.print(explanation_report(result), crop=False)
    else:
        from reports.terminal.experiments import experiment_report

        screen.print(experiment_report(result, screen.width, details), crop=False)

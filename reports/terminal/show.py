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
    if not isinstance(result, Run):
        from reports.terminal.experiments import experiment_report

        screen.print(experiment_report(result, screen.width, details), crop=False)
    elif result.has_reference:
        screen.print(run_report(result, screen.width, details))
    else:
        screen.print(track_report(result, screen.width))

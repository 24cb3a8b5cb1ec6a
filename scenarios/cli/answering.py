"""How commands answer other programs: JSON on standard output, and exit codes."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from reports import show
from reports.terminal.screen import tell
from testbed.model.run import Run

if TYPE_CHECKING:
    from reports.results import Result

LIMIT_BROKEN = 1


def answer(result: Result, as_json: bool, details: bool = False) -> None:
    if as_json:
        from reports.summary import summary

        print(json.dumps(summary(result), indent=2, allow_nan=False, default=str))
    else:
        show(result, details)
    for note in result.notes if isinstance(result, Run) else ():
        tell(note)


def fail_on(failures: Iterable[str]) -> None:
    lines = list(failures)
    for line in lines:
        tell(f"FAILED: {line}")
    if lines:
        raise typer.Exit(LIMIT_BROKEN)

"""How commands answer other programs: JSON on standard output, and exit codes."""

import json
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path

import typer

from reports import show
from reports.results import Result
from reports.summary import summary
from reports.terminal.screen import console, plain
from testbed.io.writing import STANDARD_OUTPUT, check_table_name, write_text

LIMIT_BROKEN = 1


def quiet_trackers() -> AbstractContextManager[object]:
    """Send what users' scripts and trackers print to standard error, clear of the result."""
    return redirect_stdout(sys.stderr)


def answer(result: Result, as_json: bool, details: bool = False) -> None:
    if as_json:
        print(json.dumps(summary(result), indent=2, allow_nan=False, default=str))
    else:
        show(result, details)


def csv_file(out: Path | None) -> Path | None:
    """The file that --out names, or None for standard output."""
    check_table_name(out)
    return None if out == STANDARD_OUTPUT else out


def write_csv(lines: Iterable[str], out: Path | None, force: bool) -> None:
    if out:
        write_text(out, lines, force=force)
        tell(f"Wrote {out}")
    else:
        sys.stdout.writelines(lines)
        sys.stdout.flush()


def tell(message: str) -> None:
    """A line for the person, beside the result."""
    console(stderr=True).print(plain(message), soft_wrap=True)


def fail_on(failures: Iterable[str]) -> None:
    lines = list(failures)
    for line in lines:
        tell(f"FAILED: {line}")
    if lines:
        raise typer.Exit(LIMIT_BROKEN)

"""The `rbftrack` command.

Each command imports the other packages only when it runs, which keeps Numba off `--help`.
"""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from importlib import import_module

import typer

from scenarios.cli import bench, explain, files, hunt, listing, mark, paper, run, study, track
from scenarios.cli.options import with_groups
from scenarios.cli.streams import outliving_readers, private_output
from scenarios.signals import stopping_as_interrupt

_COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "track": track.track,
    "study": study.study,
    "hunt": hunt.hunt,
    "explain": explain.explain,
    "paper": paper.paper,
    "bench": bench.bench,
    "mark": mark.mark,
    "score": files.score,
    "convert": files.convert,
    "export": files.export,
    "report": files.report,
    "list": listing.list_ready,
}

BAD_INPUT = 2
INTERRUPTED = 130
_BY_SIGNAL = 128  # shells add the signal's number to it


def launch() -> int:
    """The installed command. Keeping the collector off the libraries shortens start-up."""
    atexit.register(gc.freeze)
    if not sys.argv[1:] or "--help" in sys.argv:
        return main()
    gc.disable()
    try:
        import_module("testbed.model.scenario")
        import_module("reports.terminal.screen")
    except KeyboardInterrupt:
        return INTERRUPTED
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], 100)  # or later imports set off a full collection
    gc.enable()
    with private_output():
        return main()


def main(arguments: list[str] | None = None) -> int:
    """Run a command. Bad input ends it with one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    with outliving_readers(), stopping_as_interrupt() as signals:
        try:
            code = _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            if isolation := sys.modules.get("testbed.trackers.isolation"):
                isolation.close_hosts()
    return _BY_SIGNAL + signals[0] if signals else code


def _app(arguments: list[str]) -> typer.Typer:
    """Typer is slow to build options, so a command that is not named has only its description."""
    app = typer.Typer(
        help="When does a learning tracker stop following its point, and why?",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in _COMMANDS.items():
        register = app.command(name, help=command.__doc__)
        register(with_groups(command) if name in arguments else lambda: None)
    return app


def _run(arguments: list[str]) -> int:
    app = _app(arguments)
    try:
        return app(arguments or ["--help"], "rbftrack", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _refuse(error.format_message().replace(": Value error, ", ": "))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        from pydantic import ValidationError

        from rbfcore.errors import InputError
        from testbed.parts.loading import describe

        if not isinstance(error, InputError | ValidationError):
            raise
        return _refuse(describe(error))


def _refuse(message: str) -> int:
    from reports.words import printable

    print(f"rbftrack: {printable(message)}", file=sys.stderr)
    return BAD_INPUT

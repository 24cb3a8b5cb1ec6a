"""The `rbftrack` command.

Each command imports the other packages only when it runs, which keeps Numba off `--help`.
"""

import atexit
import gc
import io
import sys
from importlib import import_module

import typer

from scenarios.cli import bench, explain, files, listing, mark, paper, run, study, track
from scenarios.cli.pipes import outliving_readers

app = typer.Typer(
    help="When does a learning tracker stop following its point, and why?",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(track.track)
app.command()(study.study)
app.command()(explain.explain)
app.command()(paper.paper)
app.command()(bench.bench)
app.command()(mark.mark)
app.command()(files.score)
app.command()(files.convert)
app.command()(files.export)
app.command()(files.report)
app.command("list")(listing.list_ready)

BAD_INPUT = 2
INTERRUPTED = 130


def launch() -> int:
    """The installed command. Keeping the collector off the libraries shortens start-up."""
    if sys.argv[1:] and "--help" not in sys.argv:
        gc.disable()
        try:
            import_module("reports")
        except KeyboardInterrupt:
            return INTERRUPTED
        gc.freeze()
        gc.enable()
    atexit.register(gc.freeze)
    return main()


def main(arguments: list[str] | None = None) -> int:
    """Run a command. Bad input ends it with one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    with outliving_readers():
        return _run(sys.argv[1:] if arguments is None else arguments)


def _run(arguments: list[str]) -> int:
    try:
        return app(arguments or ["--help"], "rbftrack", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _refuse(error.format_message())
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
    printable = "".join(c if c.isprintable() else " " for c in message)
    print(f"rbftrack: {printable}", file=sys.stderr)
    return BAD_INPUT

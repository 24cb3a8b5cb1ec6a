"""`rbftrack study`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from scenarios.cli import options as o

RESULTS_FOLDER = "rbftrack-results"

Vary = Annotated[
    list[str] | None, Option(metavar="KEY=A,B,C", help="Try these values; repeat it for a grid.")
]
Break = Annotated[
    str | None,
    Option("--break", metavar="KEY=LOW,HIGH", help="Find where half the runs diverge."),
]
Drift = Annotated[bool, Option("--drift", help="Judge by the drift onset, without the oracle.")]
Out = Annotated[
    Path | None,
    Option(metavar="FILE.csv", help=f"Where the rows go [default: in {RESULTS_FOLDER}/]."),
]
Fresh = Annotated[bool, Option("--fresh", help="Discard this study's saved runs, and start again.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def study(
    scenario: o.ScenarioName = "aircraft",
    vary: Vary = None,
    search: Break = None,
    seeds: o.Seeds = None,
    changes: o.Changes = None,
    trackers: o.Trackers = None,
    drift: Drift = False,
    *,
    recording: o.Recording,
    jobs: o.Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
    fresh: Fresh = False,
    as_json: o.Json = False,
    limits: o.Limits,
) -> None:
    """Run many seeds over a grid of settings, or search for a breaking point."""
    import math

    import testbed
    from rbfcore.errors import InputError
    from reports.terminal.screen import progress_bar, tell
    from scenarios import catalogue
    from scenarios.choosing import choose_scenario, pairs
    from scenarios.cli.answering import answer, fail_on
    from scenarios.outputs import Outputs, users_output_aside
    from testbed.experiments.regression.limits import Limits, study_breaches

    kept = Limits(**vars(limits))
    if search and vary:
        raise InputError("--break searches one setting, so fix the others with --set, not --vary")
    outputs = Outputs(figure=figure, html=html)
    with users_output_aside():
        chosen = choose_scenario(scenario, changes, trackers, recording.settings())
        outputs.check([out, *chosen.inputs()], force)
        own_grid, own_seeds = catalogue.study_plan(scenario)
        fixed = set(map(chosen.key, pairs("--set", changes)))
        grid = {chosen.key(key): v for key, v in own_grid.items() if chosen.key(key) not in fixed}
        grid |= {chosen.key(key): text.split(",") for key, text in pairs("--vary", vary).items()}
        if both := fixed & grid.keys():
            raise InputError(f"{both.pop()} is given to both --set and --vary")
        seeds = seeds or own_seeds
        how: dict[str, Any] = {"drift": drift, "force": force, "jobs": jobs, "scheduler": scheduler}
        how |= {"out": out or RESULTS_FOLDER, "fresh": fresh}
        total = None if search else seeds * math.prod(map(len, grid.values()))
        with _resumable(how["out"]), progress_bar("runs", total) as advance:
            if search:
                ((key, text),) = pairs("--break", [search]).items()
                if len(ends := text.split(",")) != 2:
                    raise InputError(f"--break takes KEY=LOW,HIGH, such as {key}=0,100")
                found = testbed.breaking_point(
                    chosen, key, ends[0], ends[1], seeds, progress=advance, **how
                )
                result = found.study
            else:
                result = testbed.study(chosen, grid, seeds, progress=advance, **how)
    outputs.draw(found if search else result, force)
    answer(found if search else result, as_json)
    reused = f"; {result.reused:,} were there already (--fresh repeats them)" * bool(result.reused)
    tell(f"Every run is in {result.file}{reused}")
    fail_on(study_breaches(result, kept))


@contextmanager
def _resumable(place: Path | str) -> Iterator[None]:
    from reports.terminal.screen import tell

    try:
        yield
    except KeyboardInterrupt:
        tell(f"Stopped. The finished runs are in {place}, and the same command goes on from there.")
        raise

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
    reference: o.ReferenceFile = None,
    point: o.PointName = None,
    start: o.Start = None,
    end: o.End = None,
    step: o.Step = None,
    fps: o.Fps = None,
    jobs: o.Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
    fresh: Fresh = False,
    as_json: o.Json = False,
    mean_error: o.MeanError = None,
    max_error: o.MaxError = None,
    continuous: o.Continuous = False,
    no_drift_before: o.NoDriftBefore = None,
) -> None:
    """Run many seeds over a grid of settings, or search for a breaking point."""
    import math

    import testbed
    from rbfcore.errors import InputError
    from reports.terminal.screen import progress_bar
    from scenarios import catalogue
    from scenarios.cli.answering import answer, fail_on, quiet_trackers, tell
    from scenarios.cli.choosing import choose_scenario, pairs
    from scenarios.cli.outputs import Outputs
    from testbed.experiments.regression.limits import Limits, study_breaches
    from testbed.io.writing import inputs_of
    from testbed.model.scenario import setting_key

    limits = Limits(
        mean_error=mean_error,
        max_error=max_error,
        continuous=continuous,
        no_drift_before=no_drift_before,
    )
    if search and vary:
        raise InputError("--break searches one setting, so fix the others with --set, not --vary")
    outputs = Outputs(figure=figure, html=html)
    with quiet_trackers():
        chosen = choose_scenario(
            scenario, changes, trackers, reference,
            point=point, start=start, end=end, step=step, fps=fps,
        )  # fmt: skip
        outputs.check([out, *inputs_of(chosen)], force)
        own_grid, own_seeds = catalogue.study_plan(scenario)
        fixed = pairs("--set", changes)
        grid = {key: values for key, values in own_grid.items() if setting_key(key) not in fixed}
        grid |= {key: text.split(",") for key, text in pairs("--vary", vary).items()}
        if both := fixed.keys() & grid.keys():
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
    fail_on(study_breaches(result, limits))


@contextmanager
def _resumable(place: Path | str) -> Iterator[None]:
    from scenarios.cli.answering import tell

    try:
        yield
    except KeyboardInterrupt:
        tell(f"Stopped. The finished runs are in {place}, and the same command goes on from there.")
        raise

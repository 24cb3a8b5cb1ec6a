"""`rbftrack hunt`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from scenarios.cli import options as o

Ranges = Annotated[
    list[str] | None,
    Option(
        "--range",
        metavar="KEY=LOW,HIGH",
        help="Search this setting; repeat it [default: all that real footage varies].",
    ),
]
Runs = Annotated[int, Option(min=1, metavar="N", help="The most runs, with those for shrinking.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Fixes the whole search.")]
Out = Annotated[Path | None, Option(metavar="FILE.py", help="Write the failures as pytest tests.")]
Rows = Annotated[
    Path | None,
    Option(metavar="FILE.csv", help=f"Where the runs are kept [default: in {o.RESULTS_FOLDER}/]."),
]


def hunt(
    scenario: o.ScenarioName = "plain",
    trackers: o.Trackers = None,
    ranges: Ranges = None,
    runs: Runs = 400,
    seed: Seed = 0,
    changes: o.Changes = None,
    timeout: o.Timeout = o.TIMEOUT,
    *,
    recording: o.Recording,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    out: Out = None,
    rows: Rows = None,
    force: o.Force = False,
    fresh: o.Fresh = False,
    as_json: o.Json = False,
    limits: o.Limits,
) -> None:
    """Search the settings for a tracker's failures, and shrink each to its cause.

    A failure is a broken limit or, with none given, a drift onset. If one is found, it exits
    with 1.
    """
    from reports.terminal.screen import tell
    from scenarios.choosing import choose_scenario
    from scenarios.cli.answering import LIMIT_BROKEN, answer
    from scenarios.hunting import HuntRequest
    from scenarios.outputs import tell_saved, users_output_aside
    from scenarios.regression_file import write_regression_tests
    from testbed.experiments.regression.limits import Limits
    from testbed.io.writing import check_outputs, check_suffix

    kept = Limits(**vars(limits))
    with users_output_aside():
        chosen = choose_scenario(scenario, changes, trackers, recording.settings())
        check_outputs([out], [rows, *chosen.inputs()], force)
        if out:
            check_suffix(out, [".py"], "a file of tests")
        request = HuntRequest.typed(scenario, chosen, changes, ranges)
        found = request.run(
            runs, seed=seed, limits=kept, out=rows or o.RESULTS_FOLDER, force=force, fresh=fresh,
            jobs=jobs, scheduler=scheduler, timeout=timeout, plots=not as_json,
        )  # fmt: skip
    answer(found, as_json)
    tell_saved(found)
    if out and found.failures:
        with users_output_aside():
            write_regression_tests(found, request.base, out, timeout, force)
        tell(f"Wrote {out}")
    elif out:
        tell(f"There is no failure to write to {out}.")
    if found.failures:
        raise Exit(LIMIT_BROKEN)

"""`rbftrack study`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scenarios.cli import options as o

Vary = Annotated[
    list[str] | None, Option(metavar="KEY=A,B,C", help="Try these values; repeat it for a grid.")
]
Break = Annotated[
    str | None,
    Option("--break", metavar="KEY=LOW,HIGH", help="Find where half the runs diverge."),
]
Out = Annotated[
    Path | None,
    Option(metavar="FILE.csv", help=f"Where the rows go [default: in {o.RESULTS_FOLDER}/]."),
]


def study(
    scenario: o.ScenarioName = o.SCENARIO,
    vary: Vary = None,
    search: Break = None,
    seeds: o.Seeds = None,
    changes: o.Changes = None,
    trackers: o.Trackers = None,
    drift: o.Drift = False,
    timeout: o.Timeout = o.TIMEOUT,
    *,
    recording: o.Recording,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    out: Out = None,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
    fresh: o.Fresh = False,
    details: o.Details = False,
    as_json: o.Json = False,
    limits: o.Limits,
) -> None:
    """Run many seeds over a grid of settings, or search for a breaking point."""
    from scenarios.choosing import choose_scenario
    from scenarios.cli.answering import answer, fail_on
    from scenarios.outputs import Outputs, tell_saved, users_output_aside
    from scenarios.studying import StudyRequest
    from testbed.experiments.regression.limits import Limits, study_breaches
    from testbed.experiments.studies import BreakingPoints

    kept = Limits(**vars(limits))
    outputs = Outputs(figure=figure, html=html)
    with users_output_aside():
        chosen = choose_scenario(scenario, changes, trackers, recording.settings(), clips=True)
        outputs.check([out, *chosen.inputs()], force)
        found = StudyRequest.typed(chosen, changes, vary, search, seeds).run(
            drift=drift, out=out or o.RESULTS_FOLDER, force=force, fresh=fresh, jobs=jobs,
            scheduler=scheduler, timeout=timeout,
        )  # fmt: skip
    result = found.study if isinstance(found, BreakingPoints) else found
    outputs.draw(found, force)
    answer(found, as_json, details)
    tell_saved(result)
    fail_on(study_breaches(result, kept))

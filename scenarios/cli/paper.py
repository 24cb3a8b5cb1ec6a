"""`rbftrack paper`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options as o

Radii = Annotated[
    list[float] | None,
    Option(
        "--radius", metavar="PX", help="Judge at this radius too; repeat it [default: 1.5 to 5]."
    ),
]


def paper(
    scenario: o.ScenarioName = o.SCENARIO,
    seeds: o.Seeds = None,
    changes: o.Changes = None,
    radii: Radii = None,
    *,
    recording: o.Recording,
    jobs: o.Jobs = None,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Repeat the paper's experiments, and give each of its claims a verdict."""
    from reports.terminal.screen import progress_bar
    from scenarios.choosing import choose_scenario
    from scenarios.cli.answering import answer
    from scenarios.outputs import Outputs, users_output_aside
    from scenarios.paper import RADII, default_seeds, repeat_paper

    outputs = Outputs(figure=figure, html=html)
    with users_output_aside():
        chosen = choose_scenario(scenario, changes, None, recording.settings())
        outputs.check(chosen.inputs(), force)
        with progress_bar("seeds", seeds or default_seeds(chosen)) as advance:
            findings = repeat_paper(chosen, seeds, jobs, advance, radii or RADII)
    outputs.draw(findings, force)
    answer(findings, as_json)

"""`rbftrack paper`."""

from scenarios.cli import options as o


def paper(
    scenario: o.ScenarioName = "aircraft",
    seeds: o.Seeds = None,
    changes: o.Changes = None,
    *,
    recording: o.Recording,
    jobs: o.Jobs = None,
    as_json: o.Json = False,
) -> None:
    """Repeat the paper's experiments, and give each of its claims a verdict."""
    from reports.terminal.screen import progress_bar
    from scenarios.choosing import choose_scenario
    from scenarios.cli.answering import answer
    from scenarios.outputs import users_output_aside
    from scenarios.paper import default_seeds, repeat_paper

    with users_output_aside():
        chosen = choose_scenario(scenario, changes, None, recording.settings())
        with progress_bar("seeds", seeds or default_seeds(chosen)) as advance:
            findings = repeat_paper(chosen, seeds, jobs, advance)
    answer(findings, as_json)

"""`rbftrack explain`."""

from pathlib import Path

from scenarios.cli import options as o

RUN_SUFFIX = ".rbfrun"


def explain(
    scenario: o.ScenarioName = o.SCENARIO,
    seed: o.Seed = 0,
    changes: o.Changes = None,
    trackers: o.Trackers = None,
    timeout: o.Timeout = o.TIMEOUT,
    *,
    recording: o.Recording,
    as_json: o.Json = False,
) -> None:
    """Say why a run diverged: which neurons went wrong, and which condition caused it.

    On a recording, it says what changed around the onset.
    A saved run, FILE.rbfrun, is explained from its record alone.
    """
    import testbed
    from rbfcore.errors import InputError
    from reports.terminal.screen import progress_bar
    from scenarios.choosing import choose_scenario
    from scenarios.cli.answering import answer
    from scenarios.outputs import users_output_aside
    from testbed.experiments.explain import explain_record

    if Path(scenario).suffix == RUN_SUFFIX:
        if seed or changes or trackers or recording.settings():
            raise InputError("a saved run is explained as it stands, so it takes only --json")
        answer(explain_record(testbed.load_run(scenario)), as_json)
        return
    with users_output_aside(), progress_bar("frames", None) as advance:
        chosen = choose_scenario(scenario, changes, trackers, recording.settings())
        found = testbed.explain(chosen, seed, advance, timeout=timeout)
    answer(found, as_json)

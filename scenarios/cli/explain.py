"""`rbftrack explain`."""

from pathlib import Path

from scenarios.cli import options as o

RUN_SUFFIX = ".rbfrun"


def explain(
    scenario: o.ScenarioName = "aircraft",
    seed: o.Seed = 0,
    changes: o.Changes = None,
    trackers: o.Trackers = None,
    reference: o.ReferenceFile = None,
    point: o.PointName = None,
    start: o.Start = None,
    end: o.End = None,
    step: o.Step = None,
    fps: o.Fps = None,
    as_json: o.Json = False,
) -> None:
    """Say why a run diverged: which neurons went wrong, and which condition caused it.

    A saved run, FILE.rbfrun, is explained from its record alone.
    """
    import testbed
    from rbfcore.errors import InputError
    from reports.terminal.screen import progress_bar
    from scenarios.cli.answering import answer, quiet_trackers
    from scenarios.cli.choosing import choose_scenario
    from testbed.experiments.explain import explain_record

    if Path(scenario).suffix == RUN_SUFFIX:
        if seed or changes or trackers or reference:
            raise InputError("a saved run is explained as it stands, so it takes only --json")
        answer(explain_record(testbed.load_run(scenario)), as_json)
        return
    with quiet_trackers(), progress_bar("frames", None) as advance:
        chosen = choose_scenario(
            scenario, changes, trackers, reference,
            point=point, start=start, end=end, step=step, fps=fps,
        )  # fmt: skip
        found = testbed.explain(chosen, seed, advance)
    answer(found, as_json)

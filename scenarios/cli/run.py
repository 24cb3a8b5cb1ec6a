"""`rbftrack run`."""

from scenarios.cli import options as o


def run(
    scenario: o.ScenarioName = o.SCENARIO,
    seed: o.Seed = 0,
    changes: o.Changes = None,
    trackers: o.Trackers = None,
    timeout: o.Timeout = o.TIMEOUT,
    *,
    recording: o.Recording,
    details: o.Details = False,
    as_json: o.Json = False,
    overlay: o.Overlay = None,
    html: o.Html = None,
    figure: o.Figure = None,
    save: o.Save = None,
    force: o.Force = False,
    limits: o.Limits,
) -> None:
    """Run trackers beside the oracle, and report when they diverge."""
    from reports.terminal.screen import progress_bar
    from scenarios.choosing import choose_scenario
    from scenarios.cli.answering import answer, fail_on
    from scenarios.outputs import Outputs, users_output_aside
    from testbed.engine.sequence import open_scenario
    from testbed.engine.simulation import run_trackers
    from testbed.experiments.regression.limits import Limits
    from testbed.measures.error import score

    kept = Limits(**vars(limits))
    outputs = Outputs(save, figure, html, overlay)
    with users_output_aside():
        chosen = choose_scenario(scenario, changes, trackers, recording.settings())
        outputs.check(chosen.inputs(), force)
        sequence = open_scenario(chosen, seed)
        with progress_bar("frames", len(sequence)) as advance:
            result = run_trackers(chosen, seed, sequence, advance, timeout=timeout)
    answer(result, as_json, details)
    with users_output_aside():  # drawing the frames again runs their effects
        outputs.write(result, force)
    fail_on(
        f"{name} {breach}"
        for name in (chosen.tracker(spec).name for spec in chosen.trackers)
        for breach in kept.breaches(score(result, name))
    )

"""`rbftrack run`."""

from scenarios.cli import options as o


def run(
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
    details: o.Details = False,
    as_json: o.Json = False,
    overlay: o.Overlay = None,
    html: o.Html = None,
    figure: o.Figure = None,
    save: o.Save = None,
    force: o.Force = False,
    mean_error: o.MeanError = None,
    max_error: o.MaxError = None,
    continuous: o.Continuous = False,
    no_drift_before: o.NoDriftBefore = None,
) -> None:
    """Run trackers beside the oracle, and report when they diverge."""
    from reports.terminal.screen import progress_bar
    from scenarios.cli.answering import answer, fail_on, quiet_trackers
    from scenarios.cli.choosing import choose_scenario
    from scenarios.cli.outputs import Outputs
    from testbed.engine.simulation import open_scenario, run_trackers
    from testbed.experiments.regression.limits import Limits
    from testbed.io.writing import inputs_of
    from testbed.measures.error import score
    from testbed.trackers.registry import named

    limits = Limits(
        mean_error=mean_error,
        max_error=max_error,
        continuous=continuous,
        no_drift_before=no_drift_before,
    )
    outputs = Outputs(save, figure, html, overlay)
    with quiet_trackers():
        chosen = choose_scenario(
            scenario, changes, trackers, reference,
            point=point, start=start, end=end, step=step, fps=fps,
        )  # fmt: skip
        outputs.check(inputs_of(chosen), force)
        subject = open_scenario(chosen, seed)
        with progress_bar("frames", len(subject)) as advance:
            result = run_trackers(chosen, seed, subject, advance)
    answer(result, as_json, details)
    outputs.write(result, force)
    fail_on(
        f"{name} {breach}"
        for name in named(chosen.trackers)
        for breach in limits.breaches(score(result, name))
    )

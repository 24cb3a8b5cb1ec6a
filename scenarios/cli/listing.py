"""`rbftrack list`."""

from typing import Annotated

from typer import Argument

from scenarios.cli import options as o


def list_ready(
    scenario: Annotated[
        str | None, Argument(metavar="[SCENARIO]", help="Show every setting of this one.")
    ] = None,
    trackers: o.Trackers = None,
) -> None:
    """Show the ready scenarios and studies, or all the settings of one."""
    from reports.terminal.listing import catalogue_report, settings_report
    from reports.terminal.screen import console
    from scenarios import catalogue
    from scenarios.choosing import choose_scenario
    from scenarios.outputs import users_output_aside
    from testbed.trackers.registry import installed

    if scenario or trackers:
        with users_output_aside():
            chosen = choose_scenario(scenario or "plain", trackers=trackers, clips=True)
            report = settings_report(chosen, None if scenario else chosen.trackers)
        console().print(report)
        return
    scenarios, studies = (
        [(catalogue.load(name), catalogue.description(name)) for name in names]
        for names in (catalogue.SCENARIOS, catalogue.STUDIES)
    )
    console().print(catalogue_report(scenarios, studies, installed()))

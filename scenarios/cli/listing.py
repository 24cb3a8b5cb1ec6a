"""`rbftrack list`."""

from typing import Annotated

from typer import Argument


def list_ready(
    scenario: Annotated[
        str | None, Argument(metavar="[SCENARIO]", help="Show every setting of this one.")
    ] = None,
) -> None:
    """Show the ready scenarios and studies, or all the settings of one."""
    from reports.terminal.listing import catalogue_report, settings_report
    from reports.terminal.screen import console
    from scenarios import catalogue
    from testbed.trackers import peers
    from testbed.trackers import registry as roster

    if scenario:
        console().print(settings_report(catalogue.load(scenario)))
        return
    scenarios, studies = (
        [(catalogue.load(name), catalogue.description(name)) for name in names]
        for names in (catalogue.SCENARIOS, catalogue.STUDIES)
    )
    console().print(catalogue_report(scenarios, studies, [*roster.OWN, *peers.installed()]))

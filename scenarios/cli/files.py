"""The commands that work on finished files: `convert`, `score`, `report` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options as o

Video = Annotated[
    Path | None,
    Option(metavar="FILE", help="The footage, to check the marks' size and convert their units."),
]


def convert(
    file: Annotated[Path, Argument(metavar="FILE", help="Marks from another tool.")],
    point: o.PointName = None,
    video: Video = None,
    channel: o.Channel = None,
    series: o.Series = None,
    out: o.Out = None,
    force: o.Force = False,
) -> None:
    """Turn another tool's marks into CSV of frame, x and y, in our frames and pixels."""
    from scenarios.outputs import csv_file, write_csv
    from testbed.footage import open_footage
    from testbed.io.marks import UNNAMED, read_reference
    from testbed.io.tables import reference_lines
    from testbed.io.writing import check_outputs

    out = csv_file(out)
    check_outputs([out], [file, video], force)
    footage = open_footage(video, channel=channel, series=series) if video else None
    write_csv(reference_lines({UNNAMED: read_reference(file, point, footage)}), out, force)


def score(
    tracks: Annotated[
        list[Path], Argument(metavar="TRACK...", help="Finished tracks, ours or another tool's.")
    ],
    reference: Annotated[Path, Option(metavar="FILE", help="Where the tag is in the video.")],
    point: o.PointName = None,
    video: Video = None,
    *,
    footage: o.Footage,
    changes: o.Changes = None,
    details: o.Details = False,
    as_json: o.Json = False,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
) -> None:
    """Compare finished tracks with a reference, by the measures of `run`."""
    from scenarios.choosing import pairs
    from scenarios.cli.answering import answer
    from scenarios.outputs import Outputs
    from testbed.engine.finished import compare_tracks

    outputs = Outputs(figure=figure, html=html)
    outputs.check([*tracks, reference, video], force)
    settings = footage.settings(video=video) | pairs("--set", changes)
    run = compare_tracks(tracks, reference, point, settings=settings)
    answer(run, as_json, details)
    outputs.write(run, force)


def report(
    file: Annotated[Path, Argument(metavar="FILE", help="A saved run, or a study's rows.")],
    video: Annotated[
        Path | None,
        Option(metavar="FILE", help="The run's footage, for --overlay and the page's pictures."),
    ] = None,
    details: o.Details = False,
    drift: o.Drift = False,
    as_json: o.Json = False,
    overlay: o.Overlay = None,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
) -> None:
    """Show a saved run or a study again. No file that it names is opened, and no code is run."""
    from rbfcore.errors import InputError
    from scenarios.cli.answering import answer
    from scenarios.outputs import Outputs
    from testbed.engine.reopen import require_footage
    from testbed.experiments.studies.loading import holds_rows, load_study
    from testbed.io.saved_run import load_run

    outputs = Outputs(figure=figure, html=html, overlay=overlay)
    if file.suffix.lower() == ".csv" or holds_rows(file):
        if video or overlay:
            raise InputError("--video and --overlay are for a saved run, not a study")
        outputs.check([file], force)
        found = load_study(file, drift=drift)
        answer(found, as_json, details)
        outputs.draw(found, force)
        return
    if drift:
        raise InputError("--drift is for a study's rows: a run's report shows both onsets")
    run = load_run(file)
    outputs.check([file, video, *run.scenario.inputs()], force)
    if overlay or video:
        require_footage(run, video)
    answer(run, as_json, details)
    outputs.write(run, force, video)


def export(
    out: Annotated[Path, Option(metavar="FILE.mp4", help="The video to write.")],
    scenario: Annotated[
        str, Argument(metavar="[SCENARIO]", help="A ready name, or a script.")
    ] = o.SCENARIO,
    reference: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Where to write the tag's places [default: NAME.reference.csv]."
        ),
    ] = None,
    seed: o.Seed = 0,
    changes: o.Changes = None,
    crf: Annotated[
        float, Option(metavar="N", help="H.264 compression, from 0 (lossless) to 51.")
    ] = 18,
    force: o.Force = False,
) -> None:
    """Write a synthetic scene as a video, with its exact reference and NAME.truth.csv."""
    from reports.terminal.screen import progress_bar, tell
    from scenarios.choosing import choose_scenario
    from scenarios.outputs import users_output_aside
    from testbed.engine.export import export_scene
    from testbed.io.writing import check_table_name

    check_table_name(reference)
    reference = reference or out.parent / f"{out.stem}.reference.csv"
    truth = out.parent / f"{out.stem}.truth.csv"
    with users_output_aside():
        chosen = choose_scenario(scenario, changes)
    with progress_bar(out.name, chosen.clock.frames) as advance:
        export_scene(chosen, seed, out, reference, crf, truth=truth, force=force, progress=advance)
    tell(f"Wrote {out}, {reference} and {truth}")

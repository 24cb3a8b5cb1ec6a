"""The commands that work on finished files: `convert`, `score`, `report` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options as o


def convert(
    file: Annotated[Path, Argument(metavar="FILE", help="Marks from another tool.")],
    point: o.PointName = None,
    out: o.Out = None,
    force: o.Force = False,
) -> None:
    """Turn another tool's marks into CSV of frame, x and y, in our frames and pixels."""
    from scenarios.cli.answering import csv_file, write_csv
    from testbed.io.marks import UNNAMED, read_reference
    from testbed.io.tables import reference_lines
    from testbed.io.writing import check_outputs

    out = csv_file(out)
    check_outputs([out], [file], force)
    write_csv(reference_lines({UNNAMED: read_reference(file, point)}), out, force)


def score(
    tracks: Annotated[
        list[Path], Argument(metavar="TRACK...", help="Finished tracks, ours or another tool's.")
    ],
    reference: Annotated[Path, Option(metavar="FILE", help="Where the tag is in the video.")],
    point: o.PointName = None,
    fps: o.Fps = None,
    changes: o.Changes = None,
    details: o.Details = False,
    as_json: o.Json = False,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
) -> None:
    """Compare finished tracks with a reference, by the measures of `run`."""
    from reports.words import count
    from scenarios.cli.answering import answer, tell
    from scenarios.cli.choosing import pairs
    from scenarios.cli.outputs import Outputs
    from testbed.engine.finished import compare_tracks
    from testbed.measures.error import scores

    outputs = Outputs(figure=figure, html=html)
    outputs.check([*tracks, reference], force)
    run = compare_tracks(tracks, reference, point, fps=fps, settings=pairs("--set", changes))
    answer(run, as_json, details)
    for name, found in scores(run).items():
        if found.missed:
            tell(f"{name} has no row for {count(found.missed, 'frame')}, and is not scored there.")
    outputs.write(run, force)


def report(
    file: Annotated[Path, Argument(metavar="FILE", help="A run that --save wrote.")],
    video: Annotated[
        Path | None,
        Option(metavar="FILE", help="The run's footage, for --overlay and the page's pictures."),
    ] = None,
    details: o.Details = False,
    as_json: o.Json = False,
    overlay: o.Overlay = None,
    html: o.Html = None,
    figure: o.Figure = None,
    force: o.Force = False,
) -> None:
    """Show a saved run again. No file that it names is opened, and no code is run."""
    from scenarios.cli.answering import answer
    from scenarios.cli.outputs import Outputs
    from testbed.engine.reopen import require_footage
    from testbed.io.saved_run import load_run
    from testbed.io.writing import inputs_of

    run = load_run(file)
    outputs = Outputs(figure=figure, html=html, overlay=overlay)
    outputs.check([file, video, *inputs_of(run.scenario)], force)
    if overlay or video:
        require_footage(run, video)
    answer(run, as_json, details)
    outputs.write(run, force, video)


def export(
    out: Annotated[Path, Option(metavar="FILE.mp4", help="The video to write.")],
    scenario: Annotated[
        str, Argument(metavar="[SCENARIO]", help="A ready name, or a script.")
    ] = "aircraft",
    reference: Annotated[
        Path | None,
        Option(metavar="FILE", help="Where to write the truth [default: NAME.reference.csv]."),
    ] = None,
    seed: o.Seed = 0,
    changes: o.Changes = None,
    crf: Annotated[
        float, Option(metavar="N", help="H.264 compression, from 0 (lossless) to 51.")
    ] = 18,
    force: o.Force = False,
) -> None:
    """Write a synthetic scene as a video, with its exact reference."""
    from reports.terminal.screen import progress_bar
    from scenarios.cli.answering import quiet_trackers, tell
    from scenarios.cli.choosing import choose_scenario
    from testbed.engine.export import export_scene
    from testbed.io.writing import check_table_name

    check_table_name(reference)
    reference = reference or out.parent / f"{out.stem}.reference.csv"
    with quiet_trackers():
        chosen = choose_scenario(scenario, changes, None)
    with progress_bar(out.name, chosen.clock.frames) as advance:
        export_scene(chosen, seed, out, reference, crf, force=force, progress=advance)
    tell(f"Wrote {out} and {reference}")

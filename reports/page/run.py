"""What the page of a run, or of a track, shows."""

import json
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from rbfcore.levels import Levels
from rbfcore.tracker import Neuron
from reports.display import close_ups
from reports.glossary import UNCERTAINTY, plot_terms
from reports.marks import looks
from reports.page.downloads import download, error_lines
from reports.page.parts import changed_settings
from reports.page.pictures import exact_address, pictures_at
from reports.page.slider import run_plots, slider_data
from reports.page.stops import gaps, linked, scored_moments, stop_rows, track_moments
from reports.run_tables import run_tables
from reports.tracks import advice, reviews, track_verdicts
from reports.trend_words import trend_sentences
from reports.units import units_sentences
from reports.words import subtitle, verdicts
from testbed.io.tables import track_lines
from testbed.measures.error import scores
from testbed.model.run import Run
from testbed.model.source import Source
from testbed.trackers.registry import ORACLE

MOST_BYTES = 47_000_000  # of what it carries, which leaves room for the rest under 50 MB
MOST_TRACKS = 24
MOST_NEURONS = 120  # shared among the tracks
MOST_STOPS = 1500
_LEAST_WHOLE, _LEAST_CLOSE_UP = 12_000, 2000  # characters in which each is still of use


def run_content(whole: Run, source: Source | None) -> dict[str, Any]:
    run, scored = _first_tracks(whole), whole.has_reference
    if scored:
        found = scores(run)
        sentences, notes = trend_sentences(found) + verdicts(run, found), []
        tables, moments = [*run_tables(run, found, True)], [*scored_moments(run, found)]
    else:
        reviewed = reviews(run)
        sentences, notes = track_verdicts(run, reviewed), advice(reviewed) + units_sentences(run)
        tables, moments = [], [*track_moments(run, reviewed)]
    if len(run.tracks) < len(whole.tracks):
        notes.append(
            f"This page shows {len(run.tracks)} of {len(whole.tracks):,} tracks; its CSV has all."
        )
    words = {
        "verdicts": [linked(sentence, run) for sentence in sentences],
        "notes": [linked(sentence, run) for sentence in notes + run.notes],
    }
    lines = error_lines(whole) if scored else track_lines(whole)
    csv = download("Every frame", run.scenario.name, "errors" if scored else "track", lines)
    views, neurons = close_ups(run), _neurons(run)

    room = MOST_BYTES - len(csv.packed) - len(json.dumps(neurons))
    most = min(room // (_LEAST_WHOLE + _LEAST_CLOSE_UP * len(views)), MOST_STOPS)
    named = {
        at for each in (*words["verdicts"], *words["notes"]) for _, at in each if at is not None
    }
    named |= {moment.frame for moment in moments}
    births = {neuron["frame"] for each in neurons for neuron in each["shown"]}
    # A quarter of the stops lie evenly, and a named frame takes at least three.
    breaks, all_breaks = gaps(
        run, max((3 * most // 4 - len(births)) // 3 - len(named), len(run.tracks))
    )
    rows = stop_rows(run, source, named | {each.frame for each in breaks}, births, most)

    plots, cursors = run_plots(run, views, rows)
    data = slider_data(run, views, rows, source.pixel_aspect if source else 1) | cursors
    room -= len(json.dumps([plots, data]))
    return words | plots | {
        "subtitle": subtitle(run),
        "tables": tables,
        "downloads": [csv],
        "scored": scored,
        "looks": looks(run.tracks),
        "moments": moments,
        "gaps": breaks,
        "all_gaps": all_breaks,
        "views": views,
        "neurons": neurons,
        "axes": run.axes,
        "uncertainty": UNCERTAINTY,
        "terms": plot_terms(run) if scored else [],
        "has_footage": source is not None,
        "frames": len(run.frames),
        "settings": changed_settings(run.scenario),
        "data": data | pictures_at(run, source, views, rows, room)._asdict(),
    }  # fmt: skip


def _first_tracks(run: Run) -> Run:
    """With the oracle, by which the others are judged."""
    kept = {*islice(run.tracks, MOST_TRACKS), ORACLE}
    return replace(run, tracks={name: each for name, each in run.tracks.items() if name in kept})


def _neurons(run: Run) -> list[dict[str, Any]]:
    networks = {name: track.neurons for name, track in run.tracks.items() if track.neurons}
    most = max(MOST_NEURONS // max(len(networks), 1), 1)
    return [
        {"name": name, "count": len(neurons), "shown": [_neuron(n) for n in neurons[:most]]}
        for name, neurons in networks.items()
    ]


def _neuron(neuron: Neuron) -> dict[str, Any]:
    stride = max(neuron.patch.shape) // 160 + 1  # it is shown 80 px wide
    patch = np.nan_to_num(neuron.patch[::stride, ::stride])
    return {
        "picture": exact_address(Levels(patch.min(), patch.max()).eight_bit(patch)),
        "frame": neuron.frame,
        "marked": neuron.marked,
        "votes": neuron.votes,
    }

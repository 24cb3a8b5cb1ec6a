"""`rbftrack paper`."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from reports import write_page
from reports.paper_words import evidence_table
from reports.summary import summary
from reports.terminal import table
from reports.terminal.screen import as_text
from scenarios.catalogue import load
from scenarios.paper import repeat_paper
from scenarios.paper.claims import judge
from scenarios.paper.trials import Divergence, Radius, Trials, run_seed
from testbed import divergence, simulate
from testbed.experiments.findings import Claim, Evidence

SHORT = load("aircraft").with_settings({"clock.frames": 40})
FRAMES = np.arange(300)
FIGURE_4 = Divergence(FRAMES, 0.08 * (FRAMES - 200).clip(0), 200, 225, 210, cured=True)


@pytest.fixture(scope="module")
def seeds():
    return run_seed(SHORT, [Radius(1.2, 1.5), Radius(3, 3)], 1)[1]


def test_radii_that_share_frames_give_what_each_gives_alone(seeds):
    wide = SHORT.with_settings({"rbf.radius": 3, "oracle.radius": 3})
    for found, scenario in zip(seeds, (SHORT, wide), strict=True):
        np.testing.assert_array_equal(
            found.figure_4.curve, divergence(simulate(scenario, 1), "rbf")
        )


@pytest.mark.parametrize(
    ("change", "fitted", "verdict"),
    [
        ({}, False, "reproduced"),
        ({}, True, "calibrated"),
        ({"curve": 0.016 * FRAMES, "knee": None}, True, "not reproduced"),  # a ramp
        ({"curve": np.full(300, 4.0)}, False, "not reproduced"),  # no agreement
        ({"curve": FIGURE_4.curve / 2}, False, "not reproduced"),
        ({"cured": False}, False, "not reproduced"),
    ],
)
def test_claim_7_needs_agreement_a_knee_four_pixels_and_their_cause(seeds, change, fitted, verdict):
    seed = replace(seeds[0], figure_4=replace(FIGURE_4, **change))
    assert judge(Trials(Radius(2, 2), [seed] * 8), fitted)[6].verdict == verdict


@pytest.mark.parametrize(("count", "verdict"), [(3, "inconclusive"), (4, "not reproduced")])
def test_seeds_that_tie_give_no_interval_and_say_why(seeds, count, verdict):
    claim = judge(Trials(Radius(2, 2), [seeds[0]] * count), False)[5]
    assert (claim.evidence[0].measured, claim.verdict) == ((0, None, None), verdict)
    assert f"All {count} seeds give the same" in " ".join(evidence_table(claim).notes)


def test_a_narrow_interval_is_not_rounded_to_a_point():
    claim = Claim("", [Evidence.of_mean("gap", [0, 0, 0, 0.004], low=0)])
    assert "0.001 [-0.002, 0.004]" in as_text(table.fitted(evidence_table(claim)))


def test_the_published_numbers_stand_beside_ours_in_every_form():
    findings = repeat_paper(load("flyby").with_settings({"clock.frames": 30}), 1, 1, radii=[])
    found = json.loads(json.dumps(summary(findings), allow_nan=False))
    assert findings.claims[6].fitted
    assert list(found["claims"][2]["by_radius"]) == [found["radius"]] == ["2.25"]
    assert found["tables"][1]["rows"][2]["paper"].split() == ["2.5", "1.2", "7"]
    assert found["figures"][2]["published"][-1] == [25, 4]
    nose = found["figures"][1]["nose"]
    assert np.abs(np.subtract(nose["tracker"], nose["tag"])).max() < 4
    write_page(findings, "paper.html")
    assert "2.5  1.2    7" in Path("paper.html").read_text(encoding="utf-8")


def test_the_experiments_run_on_a_recording(command, clip):
    words = ["paper", clip.path, "--reference", clip.reference, "--seeds", 2, "--jobs", 1]
    done = command(*words, "--radius", 2, "--set", "oracle.radius=2")
    assert done.out.startswith("Of the paper's 7 claims")
    assert ["claim", "2", "px", "3/2", "px"] in map(str.split, done.out.splitlines())
    assert "to truth" not in done.out
    assert max(map(len, done.out.splitlines())) <= 80
    assert command(*words, "--html", clip.reference, "--force").refused("is an input")
    assert command(*words, "--radius", 0).refused("radius must be")

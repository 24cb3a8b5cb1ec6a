"""The command that fits the anchored tracker's constants."""

from dataclasses import asdict, replace

import pytest

from rbfcore.anchored import AnchoredTracker
from rbfcore.anchored.constants import FITTED
from scenarios import fitting
from scenarios.bench.corpora import Selection


@pytest.fixture
def samples(monkeypatch):
    monkeypatch.setattr(AnchoredTracker, "constants", FITTED)  # which restores it afterwards
    chosen = Selection(["noise"], [], [], True, range(1), {"clock.frames": 20})
    return [fitting.Sample(entry) for entry in chosen.entries([fitting.NAME], None)]


def test_the_constants_lie_in_their_ranges():
    for field in FITTED.__dataclass_fields__.values():
        low, high = field.metadata["range"]
        assert low <= getattr(FITTED, field.name) <= high


def test_it_moves_a_constant_that_is_set_wrong_the_right_way(samples, monkeypatch):
    monkeypatch.setattr(fitting, "BATCH", 12)
    start = replace(FITTED, noise_doubt=20.0)  # a far too cautious uncertainty
    *_, fitted = fitting.fit(samples, start, steps=4, seed=0)
    assert fitted.noise_doubt < start.noise_doubt
    assert samples[0].run(replace(start, noise_doubt=5.0)).loss < samples[0].run(start).loss


def test_every_mechanism_can_be_taken_out(samples):
    for changes in fitting.WITHOUT.values():
        assert changes.keys() <= asdict(FITTED).keys()
        assert samples[0].run(replace(FITTED, **changes)).holding.held == 1

import pytest

from reports.figures.run import run_figure
from reports.summary import run_summary
from reports.terminal.run import run_report
from reports.terminal.screen import as_text
from testbed import Clock, Scenario, simulate
from testbed.model.timeline import Event


@pytest.fixture
def run():
    run = simulate(Scenario(clock=Clock(fps=10, frames=73)).with_trackers("rbf"))
    run.tracks["rbf"].xy[45:] += 5
    run.events = (
        Event(1, "set", {"values": {"camera.noise": 9}, "over": 0.5}),
        Event(3.95, "cloud", {"duration": 1}),
        Event(6, "cut", {"duration": None}),
    )
    return run


def test_the_verdict_and_the_json_name_the_last_event_before_the_onset(run):
    found = run_summary(run)
    verdict, caveat = found["verdicts"]
    assert "until frame 45 (4.5 s), and" in verdict
    assert verdict.endswith(". The last event by frame 45 began 0.55 s earlier: the cloud.")
    assert "need not be the cause: `rbftrack explain`" in caveat
    assert [event["frame"] for event in found["events"]] == [10, 40, 60]
    assert [each["onset_event"] for each in found["trackers"].values()] == [1, None]
    run.events = run.events[2:]
    assert run_summary(run)["verdicts"] == [verdict.partition(" The last event")[0]]


def test_events_stand_under_their_frames_on_the_plots(run):
    *_, events, _, key = as_text(run_report(run, 80)).splitlines()
    assert events.rstrip() == f"events {' ' * 10}1━━━━{' ' * 24}2{'━' * 9}{' ' * 10}3"
    assert key == "1: change of camera.noise at 1 s; 2: cloud at 3.95 s; 3: cut at 6 s"
    notes = {note.get_text(): note.xy[0] for axes in run_figure(run).axes for note in axes.texts}
    assert (notes["cloud"], notes["cut"]) == (40, 60)
    run.events = tuple(Event(n / 10, "freeze", {"duration": 0.1}) for n in range(70))
    assert as_text(run_report(run, 80)).endswith("70 events; --json lists them\n")

"""The frames of a finished run, opened again for showing."""

from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.engine.sequence import open_recording
from testbed.footage.verify import difference
from testbed.model.changeable import check_changeable
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording
from testbed.model.source import Source
from testbed.model.timeline import Event, Timeline
from testbed.world import open_scene
from testbed.world.refilming import Refilming


def footage_of(run: Run, video: Path | str | None = None) -> Source | None:
    """`video`, or else the run's own footage. A saved run is never let name a file to open."""
    scenario = run.scenario
    if video is not None:
        source = _refilmed(run, _fitting(run, Path(video)))
        if run.shape and (found := difference(run, source)):
            raise InputError(f"{video} is not the footage of this run of {scenario.name}: {found}")
        return source
    if scenario.recording:
        own = None if run.from_file else scenario.recording.video
        return _refilmed(run, _fitting(run, own)) if own else None
    if not run.from_file:
        return open_scene(scenario, run.seed, run.pointing, _timeline(scenario, run.events))
    if scenario.script or scenario.effects:
        return None  # no code is run
    if scenario.files():
        return None
    if run.pointing is not None and len(run.pointing) != scenario.clock.frames:
        return None
    scene = open_scene(scenario.model_copy(update={"controller": None}), run.seed, run.pointing)
    # Another release may fly the same seed differently.
    truth, _ = scene.truth.at(run.frames)
    return scene if np.allclose(truth, run.reference, atol=1e-3, equal_nan=True) else None


def require_footage(run: Run, video: Path | str | None = None) -> Source:
    source = footage_of(run, video)
    if source is None:
        raise InputError(f"the frames of {run.scenario.name} are not in the run: give --video FILE")
    return source


def _refilmed(run: Run, footage: Source) -> Source:
    """A recording with its run's effects. For a saved run that is only ours, as no code is run."""
    scenario, events = run.scenario, run.events
    if not scenario.recording:
        return footage
    if run.from_file:
        scenario = scenario.model_copy(update={"script": None, "effects": ()})
        events = _of_the_camera(scenario, events)
    span = range(run.frames.item(0), run.frames.item(-1) + 1)
    camera = Refilming(scenario, run.seed, footage, span, _timeline(scenario, events))
    return camera.source(Reference(run.frames, run.reference))


def _of_the_camera(scenario: Scenario, events: tuple[Event, ...]) -> tuple[Event, ...]:
    """Less the changes of other settings. Anyone may have written them, so they are checked."""
    keys = {key for event in events if event.kind == "set" for key in event.details["values"]}
    # Advice on an unknown key would load the scenario's trackers.
    ours = {key for key in scenario.world_settings() if key.startswith("camera.")}
    kept = Timeline({}, events).without(keys - ours)
    for changes in (event.details["values"] for event in kept if event.kind == "set"):
        for key in changes:
            check_changeable(scenario, key)
        scenario.with_settings(changes)
    return kept


def _timeline(scenario: Scenario, events: tuple[Event, ...]) -> Timeline:
    return Timeline(scenario.world_settings(), events)


def _fitting(run: Run, video: Path) -> Source:
    recording = run.scenario.recording or Recording()
    source = open_recording(recording.model_copy(update={"video": video}))
    if run.shape and run.shape != source.shape:
        theirs, ours = ("{1}×{0}".format(*shape) for shape in (source.shape, run.shape))
        raise InputError(f"{video} is {theirs}, but the run was made on {ours} footage")
    return source

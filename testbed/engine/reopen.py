"""The frames of a finished run, opened again for showing."""

from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.engine.finished import NO_PICTURE
from testbed.footage import open_footage
from testbed.footage.verify import difference
from testbed.io.saved_run import SavedRun
from testbed.model.run import Run
from testbed.model.settings import PHOTOGRAPHS
from testbed.model.source import Source
from testbed.world import Scene


def footage_of(run: Run, video: Path | str | None = None) -> Source | None:
    """`video`, or else the run's own footage. A saved run is never let name a file to open."""
    scenario = run.scenario
    if video is not None:
        source = _fitting(run, Path(video))
        if run.shape != NO_PICTURE and (found := difference(run, source)):
            raise InputError(f"{video} is not the footage of this run of {scenario.name}: {found}")
        return source
    if scenario.recording:
        closed = isinstance(run, SavedRun) or run.shape == NO_PICTURE
        return None if closed else _fitting(run, scenario.recording.video)
    if not isinstance(run, SavedRun):
        return Scene(scenario, run.seed)
    if scenario.target.picture or scenario.background.photo not in (None, *PHOTOGRAPHS):
        return None
    scene = Scene(scenario, run.seed)
    # Another release may fly the same seed differently.
    truth, _ = scene.truth.at(run.frames)
    return scene if np.allclose(truth, run.reference, atol=1e-3, equal_nan=True) else None


def require_footage(run: Run, video: Path | str | None = None) -> Source:
    source = footage_of(run, video)
    if source is None:
        raise InputError(f"the frames of {run.scenario.name} are not in the run: give --video FILE")
    return source


def _fitting(run: Run, video: Path) -> Source:
    source = open_footage(video)
    if run.shape not in (source.shape, NO_PICTURE):
        theirs, ours = ("{1}×{0}".format(*shape) for shape in (source.shape, run.shape))
        raise InputError(f"{video} is {theirs}, but the run was made on {ours} footage")
    return source

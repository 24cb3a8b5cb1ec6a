"""Scenes, recordings, the clock, runs, measures and studies."""

from rbfcore import AnchoredSettings, OracleSettings, RbfSettings
from testbed.engine.finished import compare_tracks
from testbed.engine.simulation import simulate
from testbed.engine.tracking import track_video
from testbed.experiments.explain import explain
from testbed.experiments.studies import Study, breaking_point, load_study, study
from testbed.io.saved_run import load_run, save_run
from testbed.measures.error import divergence, errors, score, scores
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.camera import Camera
from testbed.model.settings.mount import Mount
from testbed.model.settings.protocol import Clock, Marks, OnsetRule
from testbed.model.settings.recording import Recording
from testbed.model.settings.scene import Background, Decoy, Occlusion, Target

__all__ = [
    "AnchoredSettings",
    "Background",
    "Camera",
    "Clock",
    "Decoy",
    "Marks",
    "Mount",
    "Occlusion",
    "OnsetRule",
    "OracleSettings",
    "RbfSettings",
    "Recording",
    "Run",
    "Scenario",
    "Study",
    "Target",
    "breaking_point",
    "compare_tracks",
    "divergence",
    "errors",
    "explain",
    "load_run",
    "load_study",
    "save_run",
    "score",
    "scores",
    "simulate",
    "study",
    "track_video",
]

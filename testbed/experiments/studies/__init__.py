"""Many runs: over seeds, over a grid of settings, or in search of a breaking point."""

from testbed.experiments.studies.breaking import BreakingPoints, breaking_point
from testbed.experiments.studies.grid import study
from testbed.experiments.studies.loading import load_study
from testbed.experiments.studies.results import Study

__all__ = ["BreakingPoints", "Study", "breaking_point", "load_study", "study"]

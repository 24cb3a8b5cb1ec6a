"""Property-based testing for trackers: search the settings for failures, and shrink them."""

from testbed.experiments.hunting.results import Failure, Hunt
from testbed.experiments.hunting.running import hunt

__all__ = ["Failure", "Hunt", "hunt"]

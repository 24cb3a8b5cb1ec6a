"""Everything that can be shown."""

from testbed.experiments.explain import Explanation
from testbed.experiments.findings import Findings
from testbed.experiments.hunting import Hunt
from testbed.experiments.studies import BreakingPoints, Study
from testbed.model.run import Run

Experiment = Study | BreakingPoints | Findings | Hunt
Result = Run | Explanation | Experiment

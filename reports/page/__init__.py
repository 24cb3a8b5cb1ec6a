"""One web page for a result. It holds all it shows, and needs no network."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from reports.figures.style import house_style
from reports.page.run import run_content
from testbed.engine.reopen import footage_of
from testbed.io.writing import write_text
from testbed.model.run import Run
from testbed.model.scenario import Scenario

if TYPE_CHECKING:  # these are slow to import, and a run needs none of them
    from testbed.experiments.findings import Findings
    from testbed.experiments.studies import BreakingPoints, Study

_TEMPLATES = Environment(
    loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined,
    trim_blocks=True, lstrip_blocks=True,
)  # fmt: skip
_TEMPLATES.globals |= {
    "NARROW": "screen and (max-width: 700px)",
    "MOST_ROWS": 3000,  # of a table
}


def write_page(
    result: Run | Study | BreakingPoints | Findings,
    path: Path | str,
    *,
    video: Path | str | None = None,
    force: bool = False,
) -> None:
    """`video` is the footage of a saved run. Without it, the page has no pictures of frames."""
    with house_style():
        if isinstance(result, Run):
            template, content = "run.html", run_content(result, footage_of(result, video))
            scenario = result.scenario
        else:
            template, content, scenario = _experiment(result)
    inputs = [Path(video) if video else None, *scenario.inputs()]
    write_text(Path(path), _TEMPLATES.get_template(template).generate(content), inputs, force)


def _experiment(
    result: Study | BreakingPoints | Findings,
) -> tuple[str, dict[str, Any], Scenario]:
    from reports.page.paper import paper_content
    from reports.page.study import study_content
    from testbed.experiments.findings import Findings
    from testbed.experiments.studies import BreakingPoints

    scenario = (result.study if isinstance(result, BreakingPoints) else result).scenario
    if isinstance(result, Findings):
        return "paper.html", paper_content(result), scenario
    return "study.html", study_content(result), scenario

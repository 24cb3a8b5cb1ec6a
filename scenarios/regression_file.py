"""A hunt's failures as a file of pytest tests."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from reports.hunt_words import failure_sentence
from reports.words import printable
from testbed.experiments.hunting import Failure, Hunt
from testbed.io.writing import write_text
from testbed.model.scenario import Scenario

_OPENING = '''\
"""Failures that `rbftrack hunt` found. Each test fails until its fault is mended."""

from pathlib import Path

import pytest

{imports}


@pytest.fixture(autouse=True)
def _in_the_folder_of_the_hunt(monkeypatch):
    monkeypatch.chdir(Path(__file__).resolve().parent / {folder!r})
'''


def write_regression_tests(
    hunt: Hunt, base: Scenario, path: Path, timeout: float, force: bool = False
) -> None:
    """`base` is the ready scenario or the script that the hunt's came from."""
    scenario, recording = hunt.scenario, hunt.scenario.recording
    imports, named = ["from scenarios.testing import assert_tracks"], repr(base.name)
    if recording and recording.video and not base.recording:
        imports.append("from testbed import Scenario")
        base, named = Scenario().on_video(recording.video), "Scenario().on_video({!r})"
        named = named.format(recording.video.as_posix())
    part = scenario.tracker(scenario.trackers[0])
    tracker = repr(part.spec)
    if not (part.is_registered or part.file):  # only its script can make it
        imports.insert(0, "from scenarios.catalogue import load")
        tracker = f"load({named}).tracker({tracker})"
    base = base.with_trackers(part.spec).resolved()
    folder = Path(os.path.relpath(Path.cwd(), path.resolve().parent)).as_posix()
    lines = [_OPENING.format(imports="\n".join(imports), folder=folder)]
    for number, failure in enumerate(hunt.failures, 1):
        words = re.findall(r"[a-z0-9]+", " ".join(failure.settings).lower()) or ["as_it_stands"]
        lines += ["", f"def test_{number}_{'_'.join(words)}():"]
        lines += [f"    # {printable(failure_sentence(hunt, failure))}", "    assert_tracks("]
        arguments = [tracker, named, *_keywords(hunt, failure, base, timeout)]
        lines += [*(f"        {each}," for each in arguments), "    )", ""]
    write_text(path, ["\n".join(lines)], scenario.inputs(), force)


def _keywords(hunt: Hunt, failure: Failure, base: Scenario, timeout: float) -> Iterator[str]:
    """The tracker's defaults are left out, as mending it may change them."""
    changes = hunt.scenario.with_settings(failure.settings).differences(base)
    settings = {key: v.as_posix() if isinstance(v, Path) else v for key, v in changes.items()}
    keywords: dict[str, object] = {"seeds": [failure.seed], "settings": settings}
    keywords |= hunt.limits.model_dump(exclude_defaults=True)
    keywords |= {"timeout": timeout} if failure.broke_down else {}
    return (f"{name}={value!r}" for name, value in keywords.items())

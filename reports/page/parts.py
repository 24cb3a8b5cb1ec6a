"""Pictures, tables and settings in the form that the templates take."""

import io
from base64 import b64encode

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from reports.tables import Table
from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording
from testbed.parts.text import setting_text


def picture_address(pixels: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return _address("image/png", file)


def figure_address(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return _address("image/svg+xml", file)


def table_cells(table: Table) -> list[list[tuple[str, bool]]]:
    """Its rows, headings first. A cell is its text, and whether it is a figure."""
    rows = (table.headings, *table.rows)
    return [[(text, at >= table.labels) for at, text in enumerate(row)] for row in rows]


def changed_settings(scenario: Scenario) -> dict[str, str]:
    recording = scenario.recording and Recording(video=scenario.recording.video)
    changes = scenario.differences(Scenario(recording=recording))
    return {key: setting_text(value) for key, value in changes.items()}


def _address(kind: str, file: io.BytesIO) -> str:
    return f"data:{kind};base64,{b64encode(file.getvalue()).decode()}"

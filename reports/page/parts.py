"""What every page has, in the form that the templates take."""

from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording
from testbed.parts.text import setting_text


def changed_settings(scenario: Scenario) -> dict[str, str]:
    recording = scenario.recording and Recording(video=scenario.recording.video)
    changes = scenario.differences(Scenario(recording=recording))
    return {key: setting_text(value) for key, value in changes.items()}

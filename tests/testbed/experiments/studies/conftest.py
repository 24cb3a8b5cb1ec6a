import signal

import pytest

PATIENCE = 240  # seconds; far more than any test needs on a busy machine


@pytest.fixture(autouse=True)
def _never_hangs():
    """These tests wait on other processes. The alarm repeats, in case tidying up hangs too."""
    before = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("the test hangs"))
    signal.setitimer(signal.ITIMER_REAL, PATIENCE, 20)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)

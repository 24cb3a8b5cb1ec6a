import threading
import warnings

import matplotlib

from reports.figures.style import house_style


def test_threads_leave_the_users_settings_as_they_were():
    entered, first_left = threading.Event(), threading.Event()

    def second():
        with house_style():
            entered.set()
            first_left.wait(5)

    with matplotlib.rc_context({"font.size": 21}):
        filters = list(warnings.filters)
        thread = threading.Thread(target=second)
        with house_style():
            thread.start()
            entered.wait(0.1)
        first_left.set()
        thread.join()
        assert (matplotlib.rcParams["font.size"], warnings.filters) == (21, filters)

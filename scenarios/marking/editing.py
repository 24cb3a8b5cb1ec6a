"""The window that steps through footage, to add, move and delete marks over the current track."""

import sys
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backend_bases import MouseButton

from rbfcore.errors import InputError
from rbfcore.levels import Levels
from rbfcore.tracker import Point
from reports.display import shown
from reports.figures.style import ALARM, INK, house_style, thinned
from reports.words import count, label, pixels
from scenarios.marking.viewer import MARK_COLOUR, NUDGE, TRACK_COLOUR, Viewer, open_window
from testbed.engine.frames import FrameCache
from testbed.engine.passes import BrokenOff
from testbed.engine.sequence import open_recording
from testbed.engine.starting import objection
from testbed.engine.tracking import follow_points
from testbed.footage.extent import first_frame
from testbed.io.marks import UNNAMED
from testbed.io.marksheet import Marks, MarkSheet
from testbed.measures.review import frames_to_mark
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.source import Source
from testbed.model.track import Status

_KEYS = {
    "click": "add or move this frame's mark",
    "Shift+arrows": f"move it by {NUDGE:g} px",
    "Delete": "remove it (or right-click)",
    "h": "the tag is hidden here",
    "u": "undo",
    "← →   ↓ ↑": "one frame, or ten",
    "[   ]": "the mark before, or after",
    "n": "where a mark helps most",
    "q": "close; all is saved",
}
_STEPS = {"left": -1, "right": 1, "down": -10, "up": 10}
_CHUNK_MEGABYTES = 80  # of frames decoded together, so that stepping back needs no seek
_POLL_MS = 100


def edit_marks(scenario: Scenario, source: Source, sheet: MarkSheet) -> None:
    with house_style(), ThreadPoolExecutor(1) as worker:
        window = MarkWindow(scenario, source, sheet, worker)
        try:
            plt.show(block=True)
        finally:
            window.stop()


class MarkWindow:
    """The track is made again in the background after every change."""

    def __init__(
        self, scenario: Scenario, source: Source, sheet: MarkSheet, worker: ThreadPoolExecutor
    ) -> None:
        recording = scenario.recording
        assert recording
        assert recording.video
        self._scenario, self._sheet, self._worker = scenario, sheet, worker
        self._source = source
        self._frame = frame = first_frame(recording, source)
        self._range = recording.frames
        self._length = source.expected_frames or 0
        self._frames = FrameCache(source, range(sys.maxsize), frame, True, _CHUNK_MEGABYTES)
        self._worker_source = open_recording(recording)
        self._run: Run | None = None
        self._suggested: list[int] = []
        self._tracking: Future[Run] | None = None
        self._wanted: Marks | None = None  # the marks that the worker should be on
        self._problem = ""

        instead = f"write rows of frame,x,y in {sheet.path}"
        figure = open_window(recording.video, frame, source.pixel_aspect, instead)
        levels = Levels.of([shown(frame)[:, :]])
        self.viewer = Viewer(figure, frame, source.pixel_aspect, levels, _KEYS, self._put, 0.22)
        self.timeline = figure.add_axes((0.05, 0.075, 0.938, 0.095), navigate=False)
        self._footer = figure.text(0.05, 0.012, "", color=INK)
        connect = figure.canvas.mpl_connect
        connect("key_press_event", self._on_key)
        connect("button_press_event", self._on_click)
        connect("scroll_event", self._on_scroll)
        self._timer = figure.canvas.new_timer(_POLL_MS)
        self._timer.add_callback(self._collect)
        self._timer.start()
        connect("close_event", self.stop)
        self._edit(lambda: None)

    def stop(self, _: object = None) -> None:
        self._wanted = None
        self._timer.stop()

    def _on_key(self, event: Any) -> None:
        here, marked = self._frame.number, self._sheet.marks
        match event.key:
            case key if key in _STEPS:
                self._go(here + _STEPS[key] * self._range.step)
            case "[":
                self._go(max((frame for frame in marked if frame < here), default=here))
            case "]":
                self._go(min((frame for frame in marked if frame > here), default=here))
            case "n" if self._suggested:
                after = self._suggested.index(here) + 1 if here in self._suggested else 0
                self._go(self._suggested[after % len(self._suggested)])
            case "delete" | "backspace":
                self._edit(lambda: self._sheet.remove(here))
            case "h":
                self._put(None)
            case "u" | "ctrl+z" | "cmd+z":
                self._edit(self._sheet.undo)
            case "q" | "escape":
                plt.close(self.viewer.figure)

    def _on_click(self, event: Any) -> None:
        if event.inaxes is self.timeline:
            start, step = self._range.start, self._range.step
            self._go(start + round((event.xdata - start) / step) * step)
        elif event.inaxes and event.button == MouseButton.RIGHT:
            self._edit(lambda: self._sheet.remove(self._frame.number))

    def _on_scroll(self, event: Any) -> None:
        self._go(self._frame.number + (-1 if event.step > 0 else 1) * self._range.step)

    def _put(self, point: Point | None) -> None:
        self._edit(lambda: self._sheet.put(self._frame.number, point))

    def _edit(self, change: Callable[[], int | None]) -> None:
        """`change` may give a frame to go to."""
        try:
            frame, self._problem = change(), ""
        except InputError as error:
            frame, self._problem = None, f"NOT SAVED: {error}"
        if self._wanted is not self._sheet.marks:
            self._wanted, self._tracking = self._sheet.marks, None
            if any(self._wanted.values()):
                self._tracking = self._worker.submit(self._track, self._wanted)
            else:
                self._run, self._suggested = None, []
        self._draw_timeline()
        self._go(self._frame.number if frame is None else frame)

    def _track(self, marks: Marks) -> Run:
        def give_up_if_outdated(_: int) -> None:
            if self._wanted is not marks:
                raise CancelledError

        given = {UNNAMED: Reference.from_marks(marks)}
        try:
            return follow_points(
                self._scenario, self._worker_source, given, progress=give_up_if_outdated
            )
        except BrokenOff as broken:
            return broken.run

    def _collect(self) -> None:
        if self._tracking is None or not self._tracking.done():
            return
        finished, self._tracking = self._tracking, None
        try:
            self._run = run = finished.result()
            self._suggested = frames_to_mark(run.tracks[UNNAMED], run.frames)
            self._length = int(run.frames[-1]) + 1
        except InputError as error:
            self._run, self._suggested, self._problem = None, [], f"No track: {error}"
        self._draw_timeline()
        self._show()

    def _go(self, number: int) -> None:
        """Past the end, go to the last frame, as far as that is known."""
        number = min(max(number, self._range.start), self._range.stop - 1)
        for wanted in (number, min(number, self._length - 1)):
            if frame := self._frames.get(wanted):
                self._frame = frame
                break
        self._show()

    def _show(self) -> None:
        number, marks = self._frame.number, self._sheet.marks
        estimate, state = self._estimate(number)
        if number in marks:
            mark = marks[number]
            state = f"marked at {mark[0]:g}, {mark[1]:g}" if mark else "marked as hidden"
            if mark and objection(self._scenario, self._source, self._frame, mark):
                state += ", which is featureless: nothing can be tracked from it"
        self._cursor.set_xdata([number, number])
        saved = f"{count(len(marks), 'mark')} in {label(self._sheet.path, 60)}."
        advice = (
            f"One more would help most at frame {self._suggested[0]}." if self._suggested else ""
        )
        news = "Tracking…" if self._tracking else advice
        self._footer.set(text=self._problem or f"{saved} {news}")
        self._footer.set_color(ALARM if self._problem else INK)
        self.viewer.show(self._frame, f"Frame {number}: {state}", marks.get(number), estimate)

    def _estimate(self, number: int) -> tuple[Point | None, str]:
        if self._run is None or number not in self._run.frames:
            return None, "click the point to mark it"
        row, track = int(np.searchsorted(self._run.frames, number)), self._run.tracks[UNNAMED]
        if np.isnan(track.xy[row, 0]):
            return None, "lost"
        x, y = track.xy[row].tolist()
        return (x, y), f"tracked at {x:.2f}, {y:.2f} ± {pixels(track.uncertainty[row])} px"

    def _draw_timeline(self) -> None:
        axes = self.timeline
        axes.clear()
        foot: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
        if self._run:
            frames, track = self._run.frames, self._run.tracks[UNNAMED]
            axes.plot(*thinned(frames, track.uncertainty), color=TRACK_COLOUR)
            axes.fill_between(
                frames, 0, 1, track.status == Status.LOST, color=ALARM, alpha=0.25, **foot
            )
        axes.plot(self._suggested, [1] * len(self._suggested), "v", color=INK, **foot)
        marked = [
            frame for frame in self._sheet.marks if self._range.start <= frame < self._range.stop
        ]
        axes.plot(marked, [0] * len(marked), "o", color=MARK_COLOUR, **foot)
        self._cursor = axes.axvline(self._frame.number, color=INK)
        last = max(min(self._length, self._range.stop) - 1, self._range.start + 1)
        axes.set(xlim=(self._range.start, last), ylim=(0, None), ylabel="± px")

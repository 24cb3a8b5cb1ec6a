"""The clock: a camera and its trackers as SimPy processes."""

import math
from bisect import bisect_right
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

import simpy

from testbed.engine.mount import Servo
from testbed.engine.runner import Runner
from testbed.model.settings.protocol import Clock
from testbed.model.source import Frame
from testbed.model.streams import stream
from testbed.model.timeline import UNSCRIPTED, Timeline

# The paper's machines: 1 to 10 frames a second in sequence, and 30 to 60 in parallel.
SEQUENTIAL_ONE_NEURON, SEQUENTIAL_TWENTY_NEURONS = 1 / 10, 1.0
PARALLEL = 1 / 45
PERFECT = Clock()

Process = Generator[simpy.Event, object]


@dataclass
class Deliveries:
    """What the camera did, with a row for each frame, or of interlaced video for each field."""

    frames: list[int] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    arrivals: list[float] = field(default_factory=list)  # NaN for a dropped frame

    def __len__(self) -> int:
        return len(self.arrivals)


def service_time(service: float | str, neurons: int, measured: float) -> float:
    if service == "sequential":
        per_neuron = (SEQUENTIAL_TWENTY_NEURONS - SEQUENTIAL_ONE_NEURON) / 19
        return SEQUENTIAL_ONE_NEURON + per_neuron * (neurons - 1)
    if service == "parallel":
        return PARALLEL
    return measured if service == "measured" else float(service)


class _Timing:
    """The clock's settings as a script changes them, with its gaps in the frames and its stalls."""

    def __init__(self, clock: Clock, timeline: Timeline) -> None:
        self.clock, self._timeline = clock, timeline
        self._gaps, self._stalls = timeline.spells("drop"), timeline.spells("stall")
        self.takes_time = self.ever("service") or bool(self._stalls)

    def ever(self, name: str) -> bool:
        return bool(getattr(self.clock, name)) or self._timeline.changes(f"clock.{name}")

    def value(self, name: str, time: float) -> Any:
        if self._timeline.changes(key := f"clock.{name}"):
            return self._timeline.value(key, time)
        return getattr(self.clock, name)

    def in_gap(self, time: float) -> bool:
        return bool(self._gaps) and _first_ending_after(self._gaps, time)[0] <= time

    def elapsed(self, now: float, work: float) -> float:
        """How long some seconds of work take from now, as none is done during a stall."""
        stalled = 0.0
        start, end = _first_ending_after(self._stalls, now)
        while start <= now + stalled + work:
            stalled += end - max(start, now)
            start, end = _first_ending_after(self._stalls, end)
        return work + stalled


def _first_ending_after(spells: list[tuple[float, float]], time: float) -> tuple[float, float]:
    index = bisect_right(spells, time, key=itemgetter(1))
    return spells[index] if index < len(spells) else (math.inf, math.inf)


class _Processor:
    """A tracker that takes time, as a process with a queue."""

    def __init__(self, env: simpy.Environment, runner: Runner, timing: _Timing) -> None:
        self._env, self._runner, self._timing = env, runner, timing
        self._inbox = simpy.Store(env)
        env.process(self._serve())

    def receive(self, row: int, frame: Frame) -> None:
        if self._timing.clock.queue == "all":
            # Compute now and queue only the cost, so that a long queue holds no pixels.
            self._inbox.put((row, self._compute(row, frame)))
        else:
            self._inbox.items.clear()
            self._inbox.put((row, frame))

    def _compute(self, row: int, frame: Frame) -> float:
        neurons, service = self._runner.size, self._timing.value("service", frame.time)
        return service_time(service, neurons, self._runner.process(row, frame))

    def _serve(self) -> Generator[simpy.Event, tuple[int, Frame | float]]:
        env, timing, inbox = self._env, self._timing, self._inbox
        while True:
            row, job = yield inbox.get()
            if stalled := timing.elapsed(env.now, 0):
                yield env.timeout(stalled)
                if timing.clock.queue == "newest" and inbox.items:
                    row, job = inbox.items.pop()
            work = self._compute(row, job) if isinstance(job, Frame) else job
            yield env.timeout(timing.elapsed(env.now, work))
            self._runner.publish(env.now)


class Playback:
    """One camera's time. Each `play` goes on from where the last one ended."""

    def __init__(
        self,
        clock: Clock = PERFECT,
        seed: int = 0,
        timeline: Timeline = UNSCRIPTED,
        servo: Servo | None = None,
    ) -> None:
        self.deliveries, self.servo = Deliveries(), servo
        self._timing, self._env = _Timing(clock, timeline), simpy.Environment()
        self._jitter = stream(seed, "jitter") if self._timing.ever("jitter") else None
        self._drops = stream(seed, "drops") if self._timing.ever("drops") else None

    def play(self, frames: Iterable[Frame], runners: Sequence[Runner]) -> None:
        """Deliver the frames to the runners as timed events, and wait for every answer."""
        self._env.process(self._camera(frames, runners))
        self._env.run()

    def _camera(self, frames: Iterable[Frame], runners: Sequence[Runner]) -> Process:
        env, timing, log = self._env, self._timing, self.deliveries
        jitter, drops = self._jitter, self._drops
        instant = [each for each in runners if not (timing.takes_time and each.takes_time)]
        processors = [_Processor(env, each, timing) for each in runners if each not in instant]
        yield from self._point_for_the_next_frame()
        for row, frame in enumerate(frames, len(log)):
            time = frame.time
            delay = abs(jitter.normal(0, timing.value("jitter", time))) if jitter and row else 0.0
            dropped = drops and row and drops.random() < timing.value("drops", time)
            dropped = dropped or (row and timing.in_gap(time))
            # Aim at the timestamp each time, since summed timeouts would drift.
            yield env.timeout(max(time + delay - env.now, 0))
            if not dropped:
                for runner in instant:
                    runner.process(row, frame)
                    runner.publish(env.now)
                for processor in processors:
                    processor.receive(row, frame)
            log.frames.append(frame.number)
            log.times.append(frame.time)
            log.arrivals.append(math.nan if dropped else env.now)
            if self.servo and runners and frame.second_field is None:
                yield from self._point_for_the_next_frame()

    def _point_for_the_next_frame(self) -> Process:
        """It is taken only at its time, when all commands that it can show have landed."""
        if (servo := self.servo) and self.deliveries:
            number = self.deliveries.frames[-1] + 1
            if servo.pointed < number < len(servo.pointing):
                yield self._env.timeout(max(number * servo.period - self._env.now, 0))
                servo.turn(number)

"""The clock: a camera and its trackers as SimPy processes."""

import math
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field

import simpy

from rbfcore.errors import InputError
from testbed.engine.runner import Follower, TrackerError
from testbed.model.settings import Clock
from testbed.model.source import Frame, TruncatedError
from testbed.model.streams import stream

# The paper's machines: 1 to 10 frames a second in sequence, and 30 to 60 in parallel.
SEQUENTIAL_ONE_NEURON, SEQUENTIAL_TWENTY_NEURONS = 1 / 10, 1.0
PARALLEL = 1 / 45

Process = Generator[simpy.Event, object, None]


@dataclass
class Timeline:
    """What the camera did, with a row for each frame."""

    frames: list[int] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    arrivals: list[float] = field(default_factory=list)  # NaN for a dropped frame
    stopped_by: InputError | None = None  # what ended it early; the rows before that stand


def service_time(service: float | str, neurons: int, measured: float) -> float:
    if service == "sequential":
        per_neuron = (SEQUENTIAL_TWENTY_NEURONS - SEQUENTIAL_ONE_NEURON) / 19
        return SEQUENTIAL_ONE_NEURON + per_neuron * (neurons - 1)
    if service == "parallel":
        return PARALLEL
    return measured if service == "measured" else float(service)


class _Machine:
    """A tracker that takes time, as a process with a queue."""

    def __init__(self, env: simpy.Environment, follower: Follower, clock: Clock) -> None:
        self._env, self._follower, self._clock = env, follower, clock
        self._inbox = simpy.Store(env)
        env.process(self._serve())

    def receive(self, row: int, frame: Frame) -> None:
        if self._clock.queue == "all":
            # Compute now and queue only the cost, so that a long queue holds no pixels.
            self._inbox.put((row, self._compute(row, frame)))
        else:
            self._inbox.items.clear()
            self._inbox.put((row, frame))

    def _compute(self, row: int, frame: Frame) -> float:
        neurons = self._follower.size
        return service_time(self._clock.service, neurons, self._follower.process(row, frame))

    def _serve(self) -> Generator[simpy.Event, tuple[int, Frame | float], None]:
        while True:
            row, job = yield self._inbox.get()
            yield self._env.timeout(self._compute(row, job) if isinstance(job, Frame) else job)
            self._follower.publish(self._env.now)


def play(
    frames: Iterable[Frame], followers: Sequence[Follower], clock: Clock, seed: int
) -> Timeline:
    """Start every follower on the first frame, and deliver the rest to them as timed events."""
    env, timeline = simpy.Environment(), Timeline()
    jitter, drops = stream(seed, "jitter"), stream(seed, "drops")
    timed = [follower for follower in followers if clock.service and follower.takes_time]
    instant = [follower for follower in followers if follower not in timed]
    machines = [_Machine(env, follower, clock) for follower in timed]

    def camera() -> Process:
        for row, frame in enumerate(frames):
            delay = abs(jitter.normal(0, clock.jitter)) if clock.jitter and row else 0.0
            dropped = bool(clock.drops and row) and drops.random() < clock.drops
            # Aim at the timestamp each time, since summed timeouts would drift.
            yield env.timeout(max(frame.time + delay - env.now, 0))
            timeline.frames.append(frame.number)
            timeline.times.append(frame.time)
            timeline.arrivals.append(math.nan if dropped else env.now)
            if row == 0:
                for follower in followers:
                    follower.start(frame)
            elif not dropped:
                for follower in instant:
                    follower.process(row, frame)
                    follower.publish(env.now)
                for machine in machines:
                    machine.receive(row, frame)

    def camera_until_a_fault() -> Process:
        try:
            yield from camera()
        except (TruncatedError, TrackerError) as error:
            if not (timeline.frames and all(follower.started for follower in followers)):
                raise
            timeline.stopped_by = error

    env.process(camera_until_a_fault())
    env.run()
    return timeline

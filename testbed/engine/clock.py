"""The clock: a camera and its trackers as SimPy processes."""

import math
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field

import simpy

from testbed.engine.runner import Runner
from testbed.model.settings.protocol import Clock
from testbed.model.source import Frame
from testbed.model.streams import stream

# The paper's machines: 1 to 10 frames a second in sequence, and 30 to 60 in parallel.
SEQUENTIAL_ONE_NEURON, SEQUENTIAL_TWENTY_NEURONS = 1 / 10, 1.0
PARALLEL = 1 / 45
PERFECT = Clock()

Process = Generator[simpy.Event, object, None]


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


class _Processor:
    """A tracker that takes time, as a process with a queue."""

    def __init__(self, env: simpy.Environment, runner: Runner, clock: Clock) -> None:
        self._env, self._runner, self._clock = env, runner, clock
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
        neurons = self._runner.size
        return service_time(self._clock.service, neurons, self._runner.process(row, frame))

    def _serve(self) -> Generator[simpy.Event, tuple[int, Frame | float], None]:
        while True:
            row, job = yield self._inbox.get()
            yield self._env.timeout(self._compute(row, job) if isinstance(job, Frame) else job)
            self._runner.publish(self._env.now)


class Playback:
    """One camera's time. Each `play` goes on from where the last one ended."""

    def __init__(self, clock: Clock = PERFECT, seed: int = 0) -> None:
        self.deliveries = Deliveries()
        self._clock, self._env = clock, simpy.Environment()
        self._jitter = stream(seed, "jitter") if clock.jitter else None
        self._drops = stream(seed, "drops") if clock.drops else None

    def play(self, frames: Iterable[Frame], runners: Sequence[Runner]) -> None:
        """Deliver the frames to the runners as timed events, and wait for every answer."""
        self._env.process(self._camera(frames, runners))
        self._env.run()

    def _camera(self, frames: Iterable[Frame], runners: Sequence[Runner]) -> Process:
        env, clock, log = self._env, self._clock, self.deliveries
        jitter, drops = self._jitter, self._drops
        instant = [each for each in runners if not (clock.service and each.takes_time)]
        processors = [_Processor(env, r, clock) for r in runners if clock.service and r.takes_time]
        for row, frame in enumerate(frames, len(log)):
            delay = abs(jitter.normal(0, clock.jitter)) if jitter and row else 0.0
            dropped = drops and row and drops.random() < clock.drops
            # Aim at the timestamp each time, since summed timeouts would drift.
            yield env.timeout(max(frame.time + delay - env.now, 0))
            if not dropped:
                for runner in instant:
                    runner.process(row, frame)
                    runner.publish(env.now)
                for processor in processors:
                    processor.receive(row, frame)
            log.frames.append(frame.number)
            log.times.append(frame.time)
            log.arrivals.append(math.nan if dropped else env.now)

"""Can a sequential processor learn its way into losing the aircraft that it steers after?

Each neuron slows it, so the tag moves further between the frames that it sees. The flight and the
eagerness to learn were chosen to show this. An onset here is a loss, not a drift of a few pixels.
"""

from scenarios.catalogue import load

scenario = (
    load("aircraft")
    .with_trackers("rbf")
    .with_settings(
        {
            "mount.gain": 0.3,
            "camera.width": 320,
            "camera.height": 240,
            "clock.frames": 600,
            "target.speed": 60,
            "target.roam": 200,
            "target.turn_rate": 1,
            "rbf.radius": 1.5,
            "rbf.counterexamples": 0,
            "rbf.learn_below": 30,
            "onset.threshold": 40,
        }
    )
)
vary = {"clock.service": ["sequential", "parallel"], "rbf.capacity": [3, 6, 40]}

"""A large toy that tumbles through a cluttered room."""

from simpy import Environment

from scenarios.families import Process, World, vary
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.7, 1.3),
            "target.speed": (0.4, 2),
            "target.tumble_rate": (0.2, 1.5),
        },
    )
    yield env.timeout(0)


scenario = Scenario(
    target=Target(
        model="ball", tag="centre", pattern="panels", size=55, speed=110, roam=200, tumble_rate=200
    ),
    background=Background(scenery="room"),
    camera=Camera(motion_blur=0.2, noise=1.5, compression=23, keyframes=128),
    script=family,
)

"""A large toy that tumbles through a cluttered room."""

from simpy import Environment

from scenarios.families import World, vary, waver
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> None:
    vary(
        world,
        times={
            "target.size": (0.7, 1.3),
            "target.speed": (0.6, 1.6),
            "target.tumble_rate": (0.2, 1.5),
            "background.photo_contrast": (0.3, 1),
        },
    )
    waver(env, world, 1, times={"target.speed": (0.25, 4)})


scenario = Scenario(
    target=Target(
        model="ball", tag="centre", pattern="panels", size=55, speed=110, roam=200, tumble_rate=200
    ),
    background=Background(scenery="room"),
    camera=Camera(motion_blur=0.2, noise=1.5, compression=23, keyframes=128),
    script=family,
)

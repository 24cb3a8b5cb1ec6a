"""A faint bird of a few pixels, which flaps and wheels on a blue sky."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary, waver
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.8, 1.3),
            "target.speed": (0.3, 3.5),
            "background.clouds": (0.3, 3),
        },
        plus={"target.yaw": (-180, 180), "target.contrast": (-0.3, 0.1)},
    )
    waver(
        env,
        world,
        1,
        times={"target.contrast": (0.5, 1.5), "target.speed": (0.3, 3)},
        plus={"target.yaw": (-70, 70), "target.roll": (-50, 50), "target.heading": (-30, 30)},
    )
    yield from jolts(env, world, shake=2)


scenario = Scenario(
    target=Target(
        model="bird", tag="centre", colour="#202020", size=6, speed=28, roam=210, beat=0.6
    ),
    background=Background(sky=115, clouds=0.7, gradient=38, pan=5),
    camera=Camera(
        width=640, height=512, blur=0.5, noise=1, compression=22, keyframes=128, shake=0.15
    ),
    script=family,
)

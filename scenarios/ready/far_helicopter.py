"""A helicopter of 10 to 150 px that turns and nears, followed by hand."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary, waver
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={"target.size": (0.18, 2), "target.speed": (0.4, 1.6), "background.clouds": (0.2, 2)},
        plus={
            "target.yaw": (-180, 180),
            "target.contrast": (-0.2, 0),
            "background.sun_azimuth": (-180, 180),
        },
    )
    waver(
        env,
        world,
        3.5,
        times={"target.size": (0.5, 1.8)},
        plus={"target.yaw": (-80, 80), "target.roll": (-25, 25), "target.heading": (-20, 20)},
    )
    waver(env, world, 1, times={"target.speed": (0.3, 3)})
    yield from jolts(env, world, shake=6.5)


scenario = Scenario(
    target=Target(model="helicopter", tag="centre", colour="#303848", size=75, speed=16, roam=55),
    background=Background(colour="#93939b", sky=130, clouds=1.5, gradient=15, pan=30),
    camera=Camera(width=640, height=512, blur=0.5, noise=1, compression=22, keyframes=128, shake=1),
    script=family,
)

"""A quadcopter that darts about the sky, and sometimes dips before the trees."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.65, 2),
            "target.speed": (0.65, 1.8),
            "background.pan": (0.1, 2),
            "camera.shake": (0.2, 2),
            "background.clouds": (0.2, 3),
        },
        plus={
            "target.y": (-40, 40),
            "target.yaw": (-180, 180),
            "background.sun_azimuth": (-180, 180),
        },
    )
    vary(
        world,
        times={"target.size": (0.55, 1.8)},
        plus={"target.y": (-70, 70), "target.yaw": (-170, 170), "target.roll": (-25, 25)},
        over=10,
    )
    yield from jolts(env, world, shake=2.5)


scenario = Scenario(
    target=Target(
        model="quadcopter",
        tag="centre",
        colour="dimgray",
        trim="white",
        size=17,
        speed=36,
        roam=100,
        turn_rate=20,
        turn_limit=25,
    ),
    background=Background(scenery="trees", sky=140, clouds=0.7, horizon=0.92, pan=10),
    camera=Camera(width=640, height=512, noise=1, shake=0.5, compression=22, keyframes=128),
    script=family,
)

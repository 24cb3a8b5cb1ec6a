"""A quadcopter that darts about the sky, and sometimes dips before the trees."""

from simpy import Environment

from scenarios.families import Process, World, jolts, vary, waver
from testbed import Background, Camera, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.75, 1.6),
            "target.speed": (0.65, 1.6),
            "background.pan": (0.1, 2),
            "camera.shake": (0.2, 2),
            "background.clouds": (0.2, 3),
        },
        plus={
            "target.y": (-50, 50),
            "target.yaw": (-180, 180),
            "background.sun_azimuth": (-180, 180),
            "background.gradient": (-25, 25),
        },
    )
    waver(
        env,
        world,
        3,
        times={"target.size": (0.55, 1.8), "background.sky": (0.85, 1.15)},
        plus={"target.y": (-40, 90)},
    )
    waver(
        env,
        world,
        0.8,
        times={"target.speed": (0.25, 3), "target.contrast": (0.7, 1.3)},
        plus={"target.yaw": (-60, 60), "target.roll": (-35, 35), "target.heading": (-30, 30)},
    )
    yield from jolts(env, world, shake=4.5)


scenario = Scenario(
    target=Target(
        model="quadcopter",
        tag="centre",
        colour="gray",
        trim="black",
        glint=3,
        size=16,
        speed=52,
        roam=170,
        y=-30,
    ),
    background=Background(scenery="trees", sky=130, clouds=0.7, gradient=70, horizon=1, pan=10),
    camera=Camera(
        width=640, height=512, blur=0.5, noise=1, compression=22, keyframes=128, shake=0.5
    ),
    script=family,
)

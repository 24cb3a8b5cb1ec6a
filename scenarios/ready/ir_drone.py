"""A quadcopter in infrared, which climbs and sinks over a line of trees."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, jolts, vary
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.4, 2.2),
            "target.speed": (0.45, 1.8),
            "camera.fixed_pattern": (0.3, 2),
        },
        plus={"target.y": (-20, 20), "target.yaw": (-180, 180)},
    )
    vary(
        world,
        times={"target.size": (0.7, 1.4)},
        plus={"target.y": (-55, 55), "target.yaw": (-120, 120), "target.roll": (-15, 15)},
        over=10,
    )
    yield from jolts(env, world, shake=0.4)


scenario = Scenario(
    target=Target(
        model="quadcopter",
        tag="centre",
        size=13,
        contrast=0.5,
        speed=15,
        roam=30,
        y=-25,
        turn_rate=8,
        turn_limit=12,
    ),
    background=Background(scenery="trees", sky=80, clouds=0.3, horizon=1.05, pan=0),
    camera=infrared_camera(fixed_pattern=0.17),
    script=family,
)

"""A quadcopter in infrared, which climbs and sinks over a line of trees."""

from simpy import Environment

from scenarios.families import Process, World, infrared_camera, jolts, vary, waver
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(
        world,
        times={
            "target.size": (0.4, 2.2),
            "target.speed": (0.45, 1.8),
            "camera.fixed_pattern": (0.3, 2),
        },
        plus={"target.y": (-15, 20), "target.yaw": (-180, 180), "background.gradient": (-25, 15)},
    )
    vary(world, times={"target.size": (0.65, 1.5)}, plus={"target.y": (-40, 70)}, over=10)
    waver(
        env,
        world,
        1.2,
        times={"target.contrast": (0.85, 1.15), "target.speed": (0.3, 2.6)},
        plus={"target.yaw": (-35, 35), "target.roll": (-25, 25), "target.heading": (-25, 25)},
    )
    yield from jolts(env, world, shake=0.4)


scenario = Scenario(
    target=Target(
        model="quadcopter", tag="centre", size=12, contrast=0.61, speed=16, roam=50, y=-40
    ),
    background=Background(scenery="trees", sky=150, clouds=2, gradient=-150, horizon=1.15, pan=0),
    camera=infrared_camera(fixed_pattern=0.45),
    script=family,
)

"""A bird of a few pixels in infrared, near the tops of trees."""

from simpy import Environment

from scenarios.families import World, infrared_camera, vary, waver
from testbed import Background, Scenario, Target


def family(env: Environment, world: World) -> None:
    vary(
        world,
        times={
            "target.size": (0.8, 1.25),
            "target.speed": (0.4, 2.2),
            "camera.fixed_pattern": (0.2, 2.5),
            "background.clouds": (0.15, 2),
        },
        plus={
            "target.y": (-55, 0),
            "target.yaw": (-90, 90),
            "target.contrast": (-0.3, 0.2),
            "background.gradient": (-30, 30),
        },
    )
    waver(
        env,
        world,
        1.5,
        times={"target.contrast": (0.65, 1.35), "target.speed": (0.5, 1.7)},
        plus={"target.yaw": (-60, 60), "target.roll": (-35, 35), "target.heading": (-20, 20)},
    )


scenario = Scenario(
    target=Target(model="bird", tag="centre", size=3.6, contrast=0.85, speed=13, roam=65, beat=0.4),
    background=Background(scenery="trees", sky=95, clouds=4, gradient=-55, horizon=1.3, pan=0),
    camera=infrared_camera(fixed_pattern=0.25),
    script=family,
)

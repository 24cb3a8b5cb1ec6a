"""A soft, dark airliner in 4K, and then a cut to a drone over trees."""

from simpy import Environment

from scenarios.families import Process, World, vary
from testbed import Background, Camera, Clock, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(world, times={"target.size": (0.8, 1.2)}, plus={"target.yaw": (-20, 20)})
    yield env.timeout(world.rng.uniform(0.9, 1.1))
    world.cut(scenery="trees", model="quadcopter", zoom=0.2)


scenario = Scenario(
    target=Target(
        model="airliner",
        colour="#383838",
        glint=0,
        contrast=0.7,
        size=1400,
        speed=200,
        roam=300,
        elevation=40,
    ),
    background=Background(sky=120, horizon=0.85, pan=0),
    camera=Camera(width=3840, height=2160, spectrum="grey", blur=8, noise=0),
    clock=Clock(frames=75),
    script=family,
)

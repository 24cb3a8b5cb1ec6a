"""A point on a nearly straight edge, along which no picture can fix it.

The anchored tracker refuses such a mark, so it is left out.
"""

from simpy import Environment

from scenarios.families import Process, World, vary
from testbed import Background, Camera, Clock, Scenario, Target


def family(env: Environment, world: World) -> Process:
    vary(world, plus={"target.x": (-20, 20), "target.y": (-20, 20)})
    vary(world, plus={"target.x": (70, 100)}, over=2)
    yield env.timeout(0)


scenario = Scenario(
    target=Target(
        model="ball",
        colour="white",
        glint=0,
        size=4000,
        heading=-90,
        heading_spread=0,
        yaw=1,
        distance=1e5,
        elevation=0,
        x=-50,
        y=2000,
        speed=40,
        roam=20,
    ),
    background=Background(scenery="plain", sky=60, sun_azimuth=0, sun_elevation=90),
    camera=Camera(width=320, height=240, spectrum="grey", noise=1),
    clock=Clock(frames=60),
    script=family,
    trackers=("rbf",),
)

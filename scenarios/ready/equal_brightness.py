"""An orange ball on green cloth, as bright as each other."""

from testbed import Background, Camera, Clock, Scenario, Target

scenario = Scenario(
    target=Target(
        model="ball",
        tag="centre",
        colour="#ff6432",
        glint=0,
        size=18,
        speed=80,
        roam=90,
        elevation=-85,
    ),
    background=Background(colour="#1c5a22", clouds=2, pan=0, sun_elevation=-90),
    camera=Camera(width=320, height=240, noise=1, fixed_pattern=3, compression=28),
    clock=Clock(frames=60),
)

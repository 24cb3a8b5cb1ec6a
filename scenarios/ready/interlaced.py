"""A ball at up to 20 px a frame, in two fields."""

from testbed import Background, Camera, Clock, Scenario, Target

scenario = Scenario(
    target=Target(model="ball", tag="centre", colour="white", size=15, speed=480, roam=100),
    background=Background(scenery="plain", sky=60),
    camera=Camera(width=320, height=240, spectrum="grey", interlace="top"),
    clock=Clock(frames=60),
)

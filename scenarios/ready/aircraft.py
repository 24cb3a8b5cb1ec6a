"""A flat airliner in a steady turn, on which the paper's tracker drifts along a ramp.

The flight and the radii were chosen so that the ramp crosses the threshold near frame 200.
"""

from testbed import Background, Camera, OracleSettings, RbfSettings, Scenario, Target

scenario = Scenario(
    target=Target(heading=-35, heading_spread=5, turn_rate=1.3),
    background=Background(clouds=4),
    camera=Camera(noise=2, blur=0.8),
    rbf=RbfSettings(method="average", counterexamples=2, radius=1.2),
    oracle=OracleSettings(neurons=7, method="radius", radius=1.5),
)

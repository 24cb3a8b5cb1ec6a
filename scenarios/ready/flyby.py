"""The paper's stand-in: a solid airliner on a low pass, straight and level.

A camera on the ground sees it change slowly while it is far, and ever faster as it nears. Nothing
is scripted. The flight and the radius were fitted to the paper's Figure 4, whose settings it has.
"""

from testbed import Background, Camera, OracleSettings, RbfSettings, Scenario, Target

scenario = Scenario(
    target=Target(
        model="airliner", flight="pass", airspeed=80, distance=72, elevation=17, closest=13
    ),
    background=Background(clouds=4),
    camera=Camera(noise=2, blur=0.8),
    rbf=RbfSettings(method="average", counterexamples=2, radius=2.25),
    oracle=OracleSettings(neurons=7, method="radius", radius=2.25),
)

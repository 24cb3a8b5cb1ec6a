"""The parts that direct a run, as values: a script, and a mount's controller."""

from testbed.parts.part import Part


class ScriptPart(Part, frozen=True):
    """A SimPy process, `script(env, world)`, or a class with such a method."""

    kind, method, is_single = "script", "run(env, world)", True
    supplied = ("env", "world")


class ControllerPart(Part, frozen=True):
    """A function, `controller(offset, time)`, or a class with such a method."""

    kind, method, is_single = "controller", "update(offset, time)", True
    supplied = ("offset", "time")

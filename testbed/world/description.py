"""All that is true of a scene's target in each frame, as a table."""

from collections.abc import Iterator

import numpy as np

from testbed.world.filming import FilmedScene
from testbed.world.motion.course import Course, direction
from testbed.world.stage import Stage
from testbed.world.view import STILL, aims

# The tag's columns are not x and y, so that the table is never taken for a reference.
COLUMNS = (
    "frame,time,visible,tag_x,tag_y,left,top,right,bottom,centre_x,centre_y,"
    "size,heading,yaw,roll,depth"
)
_WAYS = direction(np.linspace(0, 2 * np.pi, 96, endpoint=False))


def truth_lines(filmed: FilmedScene, fps: float) -> Iterator[str]:
    """A frozen frame has the row of the picture that it shows."""
    yield COLUMNS + "\n"
    visible, length = ~np.isnan(filmed.truth.xy[:, 0]), filmed.scene.cast.flight.length
    cells = ""
    for numbers, stage in filmed.scene.stages():
        course = stage.target.layer.course
        boxes = [_box(stage, row) for row in range(len(numbers))]
        centres = stage.views.seen(
            stage.target.layer.taken(course.xy, aims(None, numbers)), np.arange(len(numbers))
        )
        table = np.column_stack(
            [stage.tags(aims(None, numbers)), boxes, centres, _pose(course, length)]
        )
        for number, row in zip(numbers.tolist(), table.tolist(), strict=True):
            if filmed.shown.get(number, number) == number:
                cells = ",".join(f"{value:z.4f}" for value in row).replace("nan", "")
            yield f"{number},{number / fps:.6f},{visible[number]:d},{cells}\n"


def _box(stage: Stage, row: int) -> np.ndarray:
    """Round the whole silhouette, before any blur, whatever hides it."""
    if not stage.target.opacity[row]:
        return np.full(4, np.nan)
    points = stage.target.layer.outline(row, STILL)
    outermost = points[(points @ _WAYS.T).argmax(axis=0)]
    seen = stage.views.seen(outermost, np.full(len(outermost), row))
    return np.array([*seen.min(axis=0), *seen.max(axis=0)])


def _pose(course: Course, length: float) -> np.ndarray:
    """Size, and the turns that take it from side on: roll, then yaw, then heading. And depth."""
    size, unknown = course.size[:, 1], np.full(len(course.xy), np.nan)
    if course.perspective is None:
        tilt = np.arccos(course.size[:, 0] / size)
        return np.column_stack([size, *np.degrees([course.angle, -tilt]), unknown, unknown])
    forward, left, up = course.perspective.attitude.T
    heading = np.arctan2(forward[1], forward[0])
    yaw, roll = np.arctan2(-forward[2], np.hypot(*forward[:2])), np.arctan2(-up[2], left[2])
    depth = length / course.perspective.closeness
    return np.column_stack([size, *np.degrees([heading, yaw, roll]), depth])

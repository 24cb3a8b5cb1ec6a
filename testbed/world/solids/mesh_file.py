"""A user's glTF, OBJ, STL or PLY file as a mesh, with its colours and textures."""

import logging
import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image as Picture

from rbfcore.errors import InputError
from testbed.io.reading import reading, require_file
from testbed.world.solids.mesh import (
    MIP_LEVELS,
    Hinge,
    Mesh,
    Paint,
    Textures,
    face_normals,
    unit,
)
from testbed.world.solids.orientation import find_axes

MAX_TRIANGLES = 500_000
MAX_BYTES = 128 << 20
_LARGEST_TEXTURE = 1024
_CREASE = np.cos(np.radians(35))  # a face is shaded flat where it departs more from its corner
_UNPAINTED = (0.75, 0.75, 0.77)

logging.getLogger("trimesh").setLevel(logging.CRITICAL)  # it logs tracebacks


def read_mesh(
    path: Path, nose: str | None = None, up: str | None = None, paint: Paint | None = None
) -> Mesh:
    """`nose` and `up` are the file's axes, such as "-y". `paint` replaces its own colours."""
    with reading(path, "a mesh"), warnings.catch_warnings(action="ignore"):
        require_file(path)
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB for a mesh")
        return _read(path, (path.absolute(), status.st_mtime_ns), nose, up, paint)


@lru_cache(maxsize=4)
def _read(
    path: Path, version: object, nose: str | None, up: str | None, paint: Paint | None
) -> Mesh:
    parts = _parts(path)
    corners = np.concatenate([part.vertices[part.faces] for part in parts]).reshape(-1, 3)
    if not np.isfinite(corners).all():
        raise InputError(f"{path} has vertices that are not numbers")
    if not face_normals(corners, np.arange(len(corners)).reshape(-1, 3)).any():
        raise InputError(f"{path} has no triangles with any area")
    is_gltf = path.suffix.lower() in (".glb", ".gltf")  # which has y up, by its specification
    axes, sure = find_axes(corners.reshape(-1, 3, 3), nose, up, "+y" if is_gltf else None)
    turned = corners @ axes.T
    low, high = turned.min(axis=0), turned.max(axis=0)
    length = high[0] - low[0]
    if length <= 1e-3 * (high - low).max():
        raise InputError(f"{path} has no length along target.nose={nose}")
    points = (turned - (low + high) / 2) / length

    pictures: list[Picture.Image] = []
    looks = np.vstack([_look(part, pictures, paint) for part in parts])
    rows = np.hstack([points, _normals(points), looks])
    first, triangles = _distinct(rows)
    points, normals, colours, uv, which = np.hsplit(rows[first], [3, 6, 9, 11])
    paints = np.hstack([colours, np.tile(Paint(0, 0, 0)[3:], (len(colours), 1))])
    return Mesh(
        points.copy(), normals.copy(), paints, np.zeros(len(points), np.int32),
        np.array([Hinge().row()], float), triangles.reshape(-1, 3).astype(np.uint32),
        closed=False, nose=_tip(points) if sure else None, metres=length,
        textures=Textures(uv.copy(), which[:, 0].astype(np.int32), *_mipmaps(pictures)),
        from_own_axes=np.column_stack([axes, -(low + high) / 2]) / length,
    )  # fmt: skip


def _parts(path: Path) -> list[Any]:
    scene = trimesh.load_scene(path, process=False)
    # A part may be placed many times, so count before any is copied.
    placed = [scene.geometry[scene.graph[node][1]] for node in scene.graph.nodes_geometry]
    count = sum(len(part.faces) for part in placed if isinstance(part, trimesh.Trimesh))
    if not count:
        raise InputError(f"{path} has no triangles")
    if count > MAX_TRIANGLES:
        raise InputError(f"{path} has {count:,} triangles, over the limit of {MAX_TRIANGLES:,}")
    return [part for part in scene.dump() if isinstance(part, trimesh.Trimesh) and len(part.faces)]


def _look(part: Any, pictures: list[Picture.Image], paint: Paint | None) -> np.ndarray:
    """Each corner's red, green, blue, u, v and texture. A new texture joins `pictures`."""
    look = np.tile([*(paint or _UNPAINTED)[:3], 0, 0, -1.0], (part.faces.size, 1))
    visual, corners = part.visual, part.faces.ravel()
    if paint:
        return look
    if visual.kind == "vertex":
        look[:, :3] = visual.vertex_colors[corners, :3] / 255
    elif visual.kind == "face":
        look[:, :3] = visual.face_colors[:, :3].repeat(3, axis=0) / 255
    elif visual.kind == "texture":
        material = visual.material
        if isinstance(material, trimesh.visual.material.PBRMaterial):
            picture, factor = material.baseColorTexture, material.baseColorFactor
            look[:, :3] = 1 if factor is None else (factor[:3] / 255) ** (1 / 2.2)  # it is linear
        else:
            picture = material.image
            look[:, :3] = 1 if picture else material.diffuse[:3] / 255
        if picture and visual.uv is not None:
            if picture not in pictures:
                pictures.append(picture)
            look[:, 3:5] = np.nan_to_num(visual.uv[corners, :2]).clip(-1e6, 1e6) * (1, -1) + (0, 1)
            look[:, 5] = pictures.index(picture)
    return look


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first of each distinct row, and for every row the number of its kind."""
    rounded = np.ascontiguousarray(rows.round(7) + 0.0, np.float32)
    keys = rounded.view(f"V{rounded[0].nbytes}").ravel()
    _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
    order = first.argsort()  # in the file's order, neighbours stay near in memory
    return first[order], order.argsort()[kinds]


def _normals(corners: np.ndarray) -> np.ndarray:
    faces = face_normals(corners, np.arange(len(corners)).reshape(-1, 3)).repeat(3, axis=0)
    _, vertex = _distinct(corners)
    smooth = unit(np.column_stack([np.bincount(vertex, each) for each in faces.T]))[vertex]
    flat = unit(faces)
    return np.where((smooth * flat).sum(axis=1, keepdims=True) > _CREASE, smooth, flat)


def _tip(points: np.ndarray) -> np.ndarray:
    """The foremost vertex, or of a flat front the one nearest its middle."""
    front = points[points[:, 0] > 0.5 - 1e-4]
    middle = (front.min(axis=0) + front.max(axis=0)) / 2
    return front[np.linalg.norm(front - middle, axis=1).argmin()]


def _mipmaps(pictures: list[Picture.Image]) -> tuple[np.ndarray, np.ndarray]:
    levels = np.zeros((len(pictures), MIP_LEVELS, 3), np.int64)
    texels, first = [np.zeros((0, 3), np.uint8)], 0
    for table, picture in zip(levels, pictures, strict=True):
        picture, size = picture.convert("RGB"), np.minimum(picture.size, _LARGEST_TEXTURE)
        for level in range(MIP_LEVELS):
            columns, rows = np.maximum(size >> level, 1).tolist()
            picture = picture.resize((columns, rows), Picture.Resampling.BOX)
            table[level] = first, columns, rows
            texels.append(np.asarray(picture).reshape(-1, 3))
            first += columns * rows
    return levels, np.vstack(texels)

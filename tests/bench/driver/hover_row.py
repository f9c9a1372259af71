"""Picks with max_pixels on a dress of its own, whatever the case's mesh."""

import json
import math
import random
from functools import partial
from typing import Iterator, Sequence

from . import wrk
from .case import Case
from .processes import require
from .query_rows import rates
from .table import Comparison, ratio_at_least

Point = tuple[float, float, float]
Piece = list[Point]  # The vertices of a grid, row by row.

COLUMNS, ROWS = 30, 40
POINTER_COUNT = 5000
VIEWPORT = 1000
CAMERA_DISTANCE, CAMERA_HEIGHT, FOCAL_LENGTH = 1.8, 0.6, 2.4
PROJECTION = [FOCAL_LENGTH, 0, 0, 0, 0, FOCAL_LENGTH, 0, 0, 0, 0, -1.002, -1, 0, 0, -0.2002, 0]


def dress_point(angle: float, height: float) -> Point:
    """In metres. Below the waist, the dress flares and falls in pleats that hide each other."""
    flare = max(0.0, 0.7 - height)
    radius = 0.15 + flare * (0.3 + 0.06 * math.sin(14 * angle))
    turned = angle + 0.15 * flare * math.sin(28 * angle)
    return (radius * math.sin(turned), height, radius * math.cos(turned))


def dress() -> list[Piece]:
    """Four pieces of a skirt and four of a bodice, which touch along their seams."""
    return [
        [
            dress_point((quarter + i / COLUMNS) * math.pi / 2, low + (high - low) * j / ROWS)
            for j in range(ROWS + 1)
            for i in range(COLUMNS + 1)
        ]
        for low, high in [(0.0, 0.7), (0.7, 1.2)]
        for quarter in range(4)
    ]


def obj_of(pieces: Sequence[Piece]) -> bytes:
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for piece in pieces for x, y, z in piece]
    for number, piece in enumerate(pieces):
        for j in range(ROWS):
            for i in range(COLUMNS):
                v = number * len(piece) + j * (COLUMNS + 1) + i + 1
                lines.append(f"f {v} {v + 1} {v + COLUMNS + 2} {v + COLUMNS + 1}")
    return "\n".join(lines).encode()


def pointer_near(source: random.Random, point: Point) -> dict[str, object]:
    """From a camera anywhere round the dress, and up to 10 pixels aside each way."""
    turn = source.uniform(0, 2 * math.pi)
    sin, cos = math.sin(turn), math.cos(turn)
    eye = [CAMERA_DISTANCE * sin, CAMERA_HEIGHT, CAMERA_DISTANCE * cos]
    world = [cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, *eye, 1]
    x, y, z = point
    depth = CAMERA_DISTANCE - x * sin - z * cos
    ndc = [
        FOCAL_LENGTH * offset / depth + source.uniform(-10, 10) * 2 / VIEWPORT
        for offset in (x * cos - z * sin, y - CAMERA_HEIGHT)
    ]
    camera = {"matrix_world": world, "projection_matrix": PROJECTION}
    return {"camera": camera, "ndc": ndc, "viewport": [VIEWPORT, VIEWPORT]}


def pointers(pieces: Sequence[Piece]) -> list[dict[str, object]]:
    source = random.Random(1)
    rays = []
    for number in range(POINTER_COUNT):
        i, j = source.randint(0, COLUMNS), source.randint(0, ROWS)
        if number % 4 == 0:
            i = source.choice([0, COLUMNS])
        elif number % 4 == 2:
            j = source.choice([0, ROWS])
        rays.append(pointer_near(source, source.choice(pieces)[j * (COLUMNS + 1) + i]))
    return rays


def hover(case: Case) -> Iterator[Comparison]:
    daemon, pieces = case.daemon, dress()
    panels = {f"p{n}": {"mesh": daemon.upload(obj_of([piece]))} for n, piece in enumerate(pieces)}
    session = daemon.call("POST", "/v1/sessions", {"panels": panels}, 201)["id"]
    pick_path = f"/v1/sessions/{session}/pick"
    raycast_path = f"/v1/meshes/{daemon.upload(obj_of(pieces))}/raycast"
    rays = pointers(pieces)
    picks = [json.dumps({"ray": ray, "max_pixels": 12}) for ray in rays]
    raycasts = [json.dumps({"ray": ray}) for ray in rays]

    cursors = [json.loads(daemon.send("POST", pick_path, body.encode())) for body in picks[:400]]
    snapped = sum(cursor["on_boundary"] for cursor in cursors) / len(cursors)
    require(0.2 < snapped < 0.8, f"{snapped:.0%} of the picks snapped")

    sides = []
    for name, path, bodies in [("picks", pick_path, picks), ("raycasts", raycast_path, raycasts)]:
        file = case.scratch / f"{name}.jsonl"
        file.write_text("".join(body + "\n" for body in bodies))
        sides.append(partial(wrk.post_rays, case, daemon, path, bodies=file))
    ours, theirs = map(rates, case.interleave(*sides))
    name = "pick with max_pixels"
    target = ratio_at_least(0.7)
    yield Comparison(name, ours, "our raycast", theirs, "req/s", target, own_mesh="dress")

"""Measures a drape from its vertices alone, in the same way whichever solver made it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import Iterator, Sequence

Point = Sequence[float]
Triangle = Sequence[int]
Cell = tuple[int, ...]

CELL_CM = 3


@dataclass
class Mesh:
    vertices: list[Point]
    triangles: list[Triangle]

    def corners(self, triangle: Triangle) -> list[Point]:
        return [self.vertices[vertex] for vertex in triangle]

    def edges(self) -> set[tuple[int, int]]:
        sides = ((t[corner - 1], t[corner]) for t in self.triangles for corner in range(3))
        return {(min(side), max(side)) for side in sides}


@dataclass
class Quality:
    median_strain: float  # In percent, as the next.
    p95_strain: float
    inside_body: int
    crossings: int
    widest_seam: float


def volume(a: Point, b: Point, c: Point, d: Point) -> float:
    """Six times the tetrahedron's, with a sign."""
    u, v, w = ([p[0] - a[0], p[1] - a[1], p[2] - a[2]] for p in (b, c, d))
    return sum(u[i] * (v[i - 2] * w[i - 1] - v[i - 1] * w[i - 2]) for i in range(3))


def pierces(start: Point, end: Point, corners: Sequence[Point]) -> bool:
    if volume(*corners, start) * volume(*corners, end) >= 0:
        return False
    turns = [volume(start, end, corners[i - 1], corners[i]) for i in range(3)]
    return min(turns) > 0 or max(turns) < 0


def cells_of(points: Sequence[Point], axes: int) -> Iterator[Cell]:
    spans = ([math.floor(point[axis] / CELL_CM) for point in points] for axis in range(axes))
    return product(*(range(min(span), max(span) + 1) for span in spans))


def grid_of(mesh: Mesh, axes: int) -> dict[Cell, list[int]]:
    grid = defaultdict(list)
    for index, triangle in enumerate(mesh.triangles):
        for cell in cells_of(mesh.corners(triangle), axes):
            grid[cell].append(index)
    return grid


def count_inside(points: Sequence[Point], body: Mesh) -> int:
    """The body is closed, so the way out of it along z crosses it an odd number of times."""
    grid = grid_of(body, 2)
    beyond = max(vertex[2] for vertex in body.vertices) + 1
    inside = 0
    for point in points:
        near = (body.triangles[index] for index in grid[next(cells_of([point], 2))])
        inside += sum(pierces(point, (*point[:2], beyond), body.corners(t)) for t in near) % 2
    return inside


def count_crossings(cloth: Mesh, joints: Sequence[int]) -> int:
    """Edges through triangles, unless the two share a vertex or are stitched together at one."""
    grid = grid_of(cloth, 3)
    crossings = 0
    for edge in cloth.edges():
        ends = cloth.corners(edge)
        joined = {joints[vertex] for vertex in edge}
        for index in {index for cell in cells_of(ends, 3) for index in grid[cell]}:
            triangle = cloth.triangles[index]
            if joined.isdisjoint(joints[vertex] for vertex in triangle):
                crossings += pierces(*ends, cloth.corners(triangle))
    return crossings


def stitches_of(joints: Sequence[int]) -> list[tuple[int, int]]:
    """Every pair of vertices with the same joint."""
    earlier = defaultdict(list)
    stitches = []
    for vertex, joint in enumerate(joints):
        stitches += [(other, vertex) for other in earlier[joint]]
        earlier[joint].append(vertex)
    return stitches


def measure(flat: Mesh, joints: Sequence[int], draped: list[Point], body: Mesh) -> Quality:
    """`draped` has a position for each vertex of the flat panels. Lengths are in centimetres."""
    cloth = Mesh(draped, flat.triangles)
    strains = sorted(
        100 * abs(math.dist(*cloth.corners(edge)) / math.dist(*flat.corners(edge)) - 1)
        for edge in flat.edges()
    )
    return Quality(
        median_strain=median(strains),
        p95_strain=strains[len(strains) * 95 // 100],
        inside_body=count_inside(draped, body),
        crossings=count_crossings(cloth, joints),
        widest_seam=max(math.dist(*cloth.corners(pair)) for pair in stitches_of(joints)),
    )

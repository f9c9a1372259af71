"""Times our mesher and Shewchuk's Triangle on the same outlines: PROGRAM [ROUNDS]."""

import struct
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

import igl.triangle
import numpy as np

MIN_ANGLE = 25
SIZES = [1_000, 10_000, 100_000, 1_000_000]
TRIANGLES_PER_ROUND = 100_000
UNIT_TRIANGLE_AREA = 3**0.5 / 4

# Triangle takes a largest area. This many times our usual one gives about as many triangles.
AREA_LIMIT = 1.55


class Region(NamedTuple):
    rings: list[np.ndarray]
    spacing: float


class Timing(NamedTuple):
    seconds: float
    triangles: int


def arc(centre: tuple[float, float], radius: float, start: float, end: float) -> np.ndarray:
    angles = np.radians(np.linspace(start, end, 2000))
    return centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def lines(*corners: tuple[float, float]) -> list[np.ndarray]:
    return [np.array(pair, dtype=float) for pair in zip(corners, corners[1:])]


# Each shape is a list of rings, and each ring a list of sides that run from corner to corner.
SHAPES = {
    "bodice": [[*lines((0, 0), (14, 0), (15, 18), (16, 0), (35, 0), (35, 0.013), (35, 35)),
                arc((35, 48), 13, 270, 180), *lines((22, 48), (26, 60), (10, 55)),
                arc((0, 55), 10, 0, -90), *lines((0, 45), (0, 0))]],
    "circle skirt": [[arc((0, 0), 60, 0, 360)], [arc((0, 0), 12, 0, 360)]],
    "lace": [lines((0, 0), (50, 0), (50, 50), (0, 50), (0, 0)),
             *([arc((5 + 10 * x, 5 + 10 * y), 3, 0, 360)] for x in range(5) for y in range(5))],
    "strap": [lines((0, 0), (160, 120), (158.8, 121.6), (-1.2, 1.6), (0, 0))],
}


def divide(side: np.ndarray, spacing: float) -> np.ndarray:
    """Points about `spacing` apart, without the side's end."""
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(side, axis=0), axis=1))])
    stops = np.linspace(0, along[-1], max(1, round(along[-1] / spacing)), endpoint=False)
    return np.column_stack([np.interp(stops, along, side[:, axis]) for axis in range(2)])


def region_of(shape: list[list[np.ndarray]], triangles: int) -> Region:
    areas = []
    for ring in shape:
        x, y = np.concatenate(ring).T
        areas.append(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)
    spacing = ((areas[0] - sum(areas[1:])) / triangles / UNIT_TRIANGLE_AREA) ** 0.5
    return Region([np.concatenate([divide(s, spacing) for s in ring]) for ring in shape], spacing)


def time_ours(region: Region, runs: int) -> Timing:
    ends = np.cumsum([len(ring) for ring in region.rings], dtype=np.uint32)
    request = struct.pack("ddII", region.spacing, MIN_ANGLE, len(ends), runs)
    request += ends.tobytes() + np.concatenate(region.rings).tobytes()
    seconds, triangles = subprocess.check_output([sys.argv[1]], input=request).split()
    return Timing(float(seconds), int(triangles))


def time_triangle(region: Region, runs: int) -> Timing:
    points = np.concatenate(region.rings)
    ends = np.cumsum([len(ring) for ring in region.rings])
    edges = np.concatenate([np.column_stack([ring, np.roll(ring, -1)])
                            for ring in np.split(np.arange(len(points)), ends[:-1])])
    holes = np.array([ring.mean(axis=0) for ring in region.rings[1:]]).reshape(-1, 2)
    flags = f"Qq{MIN_ANGLE}a{AREA_LIMIT * UNIT_TRIANGLE_AREA * region.spacing**2:.12f}"
    start = time.thread_time()
    for _ in range(runs):
        triangles = igl.triangle.triangulate(points, edges, holes, flags=flags)[1]
    return Timing((time.thread_time() - start) / runs, len(triangles))


def print_rows(name: str, rounds: int) -> None:
    """Every round visits every size, so that drift in the machine's speed affects all alike."""
    regions = {size: region_of(SHAPES[name], size) for size in SIZES}
    ours, theirs = ({size: [] for size in SIZES} for _ in range(2))
    sides = [(time_ours, ours), (time_triangle, theirs)]
    for _ in range(rounds):
        for size, region in regions.items():
            for measure, timings in sides:
                timings[size].append(measure(region, max(1, TRIANGLES_PER_ROUND // size)))
        sides.reverse()
    for size in SIZES:
        cells = [name]
        for timings in (ours[size], theirs[size]):
            milliseconds = 1000 * median(timing.seconds for timing in timings)
            cells += [f"{timings[0].triangles:,}", f"{milliseconds:.2f}"]
        ratios = [a.seconds / b.seconds for a, b in zip(ours[size], theirs[size])]
        growth = [a.seconds / b.seconds for a, b in zip(ours[size], ours.get(size // 10, []))]
        cells.append(f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})")
        cells.append(f"{median(growth):.1f}×" if growth else "")
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    print("| outline | triangles | ms | Triangle's | its ms | ratio (range) | growth |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    for shape_name in SHAPES:
        print_rows(shape_name, int(sys.argv[2]) if len(sys.argv) > 2 else 5)

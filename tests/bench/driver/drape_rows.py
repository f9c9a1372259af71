"""Rows that drape the sample T-shirt on the mannequin, whatever the case's mesh.

A daemon remembers its drapes and its bodies, so each timed drape has a new daemon.
"""

import itertools
import math
from functools import partial
from typing import Iterator, Sequence

from .case import Case
from .cloth_quality import Quality, measure
from .fitting import SPACING, Drape, Fitting, Panels, drape_in_blender
from .fitting import file_of, mannequin, read_mesh, subdivided
from .processes import require
from .query_rows import pick_latency_during
from .table import Comparison, figure_at_most, ratio_at_least, ratio_at_most

MOST_SLOW_ROUNDS = 3

Row = partial(Comparison, own_mesh="T-shirt")


def first_drape(case: Case, cores: Sequence[int], spacing: float = SPACING) -> Drape:
    with case.new_daemon(cores) as daemon:
        return Fitting(daemon, mannequin(), spacing).drape()


def milliseconds(drapes: Sequence[Drape]) -> list[float]:
    return [1000 * each.seconds for each in drapes]


def compare_quality(ours: Quality, theirs: Quality) -> Iterator[Comparison]:
    for work, member, unit, target in [
        ("its median strain", "median_strain", "%", None),
        ("its p95 strain", "p95_strain", "%", None),
        ("its vertices inside the body", "inside_body", "vertices", figure_at_most(0)),
        ("its edges through triangles", "crossings", "crossings", figure_at_most(0)),
        ("its widest seam", "widest_seam", "cm", None),
    ]:
        yield Row(work, [getattr(ours, member)], "Blender", [getattr(theirs, member)], unit, target)


def beside_blender(case: Case) -> Iterator[Comparison]:
    with case.new_daemon(case.core) as daemon:
        fitting = Fitting(daemon, mannequin())
        panels, body = Panels(fitting), read_mesh(daemon, fitting.body)
    ours, theirs = case.interleave(
        partial(first_drape, case, case.core),
        partial(drape_in_blender, case, panels, body),
        most_rounds=MOST_SLOW_ROUNDS,
    )
    work = f"drape of {len(panels.flat.triangles):,} triangles"
    their_times = [1000 * seconds for seconds, _ in theirs]
    target = ratio_at_least(10)
    yield Row(work, milliseconds(ours), "Blender", their_times, "ms", target, is_time=True)
    our_result = [ours[0].result.vertices[joint] for joint in panels.joints]
    yield from compare_quality(
        measure(panels.flat, panels.joints, our_result, body),
        measure(panels.flat, panels.joints, theirs[0][1], body),
    )


def cores(case: Case) -> Iterator[Comparison]:
    two, one = case.interleave(
        partial(first_drape, case, case.setup.cores[-2:]), partial(first_drape, case, case.core)
    )
    require(len({each.bits() for each in two + one}) == 1, "the drapes have different bits")
    times, target = (milliseconds(two), milliseconds(one)), ratio_at_least(1.6)
    yield Row("drape, 2 cores", times[0], "1 core", times[1], "ms", target, is_time=True)


def growth(case: Case) -> Iterator[Comparison]:
    sides = case.interleave(
        partial(first_drape, case, case.core, SPACING / math.sqrt(10)),
        partial(first_drape, case, case.core),
        most_rounds=MOST_SLOW_ROUNDS,
    )
    work, peer = (f"{len(side[0].result.triangles):,} triangles" for side in sides)
    large, small = map(milliseconds, sides)
    yield Row(f"drape of {work}", large, peer, small, "ms", ratio_at_most(25))
    large, small = ([each.peak_bytes / 1e6 for each in side] for side in sides)
    yield Row("its peak memory", large, peer, small, "MB", ratio_at_most(12))


def preview(case: Case) -> Iterator[Comparison]:
    def stream() -> list[float]:
        with case.new_daemon(case.core) as daemon:
            return [1000 * seconds for seconds in Fitting(daemon, mannequin()).stream()]

    first, whole = zip(*case.interleave(stream)[0])
    yield Row("first preview", first, "the whole drape", whole, "ms", ratio_at_most(0.1))


def drape_twice(case: Case, body_file: bytes) -> list[float]:
    with case.new_daemon(case.core) as daemon:
        fitting = Fitting(daemon, body_file)
        first = fitting.drape()
        fitting.forget_drape()
        second = fitting.drape()
    require(first.bits() == second.bits(), "the second drape has other bits")
    return milliseconds([first, second])


def same_body(case: Case) -> Iterator[Comparison]:
    with case.new_daemon(case.core) as daemon:
        sample = read_mesh(daemon, Fitting(daemon, mannequin()).body)
    for body in [sample, subdivided(subdivided(sample))]:
        first, second = zip(*case.interleave(partial(drape_twice, case, file_of(body)))[0])
        work = f"second drape on a body of {len(body.triangles):,} triangles"
        yield Row(work, second, "the first", first, "ms", is_time=True)


def latency(case: Case) -> Iterator[Comparison]:
    with case.new_daemon(case.setup.cores[-2:]) as daemon:
        path = Fitting(daemon, mannequin()).path + "/drape"
        tilts = itertools.count()

        def drape_anew() -> list[str]:
            daemon.call("POST", path, {"up": [next(tilts) * 1e-5, 1, 0]}, 201)
            return []

        during, idle = pick_latency_during(case, daemon, drape_anew)
    yield Comparison("pick during drapes, p99", during, "without", idle, "ms", ratio_at_most(3))

"""Rows of large requests: uploads and batches, their memory, and their gain from threads."""

import json
import time
from functools import partial
from typing import Any, Iterator

from . import wrk
from .answers import json_hit, require_same_hits, require_same_loops
from .case import Case
from .library_rows import cast, hits_of, milliseconds
from .processes import Daemon, require
from .query_rows import rates
from .table import Comparison, figure_at_most, ratio_at_least

CACHED_TRIANGLES = 3_000_000
ONE_TRIANGLE = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def upload_and_ask(case: Case, daemon: Daemon, keep: bool = False) -> dict[str, Any]:
    """Answers as the Python peer's `load` does."""
    obj, first_ray = case.obj, case.sample_bodies[0]
    start = time.perf_counter()
    mesh = daemon.upload(obj)
    boundary = daemon.send("GET", f"/v1/meshes/{mesh}/boundary")
    hit = daemon.send("POST", f"/v1/meshes/{mesh}/raycast", first_ray)
    seconds = time.perf_counter() - start
    if not keep:
        daemon.delete(mesh)
    loops = [[edge["v1"] for edge in loop["edges"]] for loop in json.loads(boundary)["loops"]]
    return {"seconds": seconds, "loops": loops, "triangle": json_hit(hit)[1]}


def post_batch(case: Case, daemon: Daemon, mesh: str) -> float:
    """Gives rays a second, and leaves the hits for `hits_of`."""
    rays = case.rays
    start = time.perf_counter()
    answer = daemon.send("POST", f"/v1/meshes/{mesh}/raycast/batch", rays)
    seconds = time.perf_counter() - start
    (case.scratch / "daemon").write_bytes(answer)
    return case.ray_count / seconds


def upload(case: Case) -> Iterator[Comparison]:
    peer = "trimesh + libigl + Open3D"
    ours, theirs = case.interleave(
        partial(upload_and_ask, case, case.daemon), partial(case.python_stack.ask, "load")
    )
    for our, their in zip(ours, theirs):
        require_same_loops(our["loops"], their["loops"])
        require(our["triangle"] == their["triangle"], f"{peer} hit another triangle")
    times = milliseconds(ours), milliseconds(theirs)
    work = "OBJ upload to first answers"
    yield Comparison(work, times[0], peer, times[1], "ms", ratio_at_least(4), is_time=True)


def batch(case: Case) -> Iterator[Comparison]:
    peer = "Open3D `cast_rays`"
    open3d = partial(cast, case, case.python_stack, "cast", "open3d")
    ours, theirs = case.interleave(partial(post_batch, case, case.daemon, case.mesh), open3d)
    require_same_hits(hits_of(case, "daemon"), hits_of(case, "open3d"), peer)
    yield Comparison("binary batch by HTTP", ours, peer, theirs, "rays/s", ratio_at_least(1))


def memory(case: Case) -> Iterator[Comparison]:
    mesh_count = min(max(CACHED_TRIANGLES // case.size, 1), 100)
    with case.new_daemon(case.core) as daemon:
        daemon.upload(ONE_TRIANGLE)  # What any first upload costs is not the meshes'.
        before = daemon.resident_bytes()
        for _ in range(mesh_count):
            upload_and_ask(case, daemon, keep=True)
        ours = (daemon.resident_bytes() - before) / (mesh_count * case.triangle_count)
    theirs = case.library.ask("embree-memory")["bytes"] / case.triangle_count
    peer = "Embree, tree and mesh"
    yield Comparison("cached mesh", [ours], peer, [theirs], "B/triangle", figure_at_most(100))


Side = tuple[Daemon, str]  # With the id of the case's mesh.


def on_more_cores(case: Case) -> Iterator[tuple[int, list[Side]]]:
    """For 2, 4, 8... cores: their number, a daemon on them, and the one on a single core."""
    cores = case.setup.cores
    for count in sorted({len(cores), *(2**n for n in range(len(cores).bit_length()))} - {1}):
        with case.new_daemon(cores[-count:]) as daemon:
            yield count, [(daemon, daemon.upload(case.obj)), (case.daemon, case.mesh)]


def batch_on_cores(case: Case) -> Iterator[Comparison]:
    for count, sides in on_more_cores(case):
        answers = {d.send("POST", f"/v1/meshes/{m}/raycast/batch", case.rays) for d, m in sides}
        require(len(answers) == 1, "more cores changed a batch's answers")
        many, one = case.interleave(*(partial(post_batch, case, *side) for side in sides))
        target = ratio_at_least(1.6)
        yield Comparison(f"binary batch, {count} cores", many, "1 core", one, "rays/s", target)


def threads(case: Case) -> Iterator[Comparison]:
    for count, sides in on_more_cores(case):
        yield from compare_with_one_thread(case, sides, count)


def compare_with_one_thread(case: Case, sides: list[Side], count: int) -> Iterator[Comparison]:
    uploads = case.interleave(*(partial(upload_and_ask, case, d) for d, _ in sides))
    many, one = map(milliseconds, uploads)
    yield Comparison(f"OBJ upload, {count} threads", many, "1 thread", one, "ms", is_time=True)

    spare_cores = case.setup.cores[:-count][:count]
    label = "" if spare_cores else " shared with wrk"
    post = partial(wrk.post_rays, case, cores=spare_cores)
    loads = case.interleave(*(partial(post, d, f"/v1/meshes/{mesh}/raycast") for d, mesh in sides))
    many, one = map(rates, loads)
    yield Comparison(f"JSON raycast, {count} threads{label}", many, "1 thread", one, "req/s")

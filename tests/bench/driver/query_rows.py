"""Rows of small requests, one ray each."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from typing import Callable, Iterator, Sequence

from . import wrk
from .answers import Hit, json_hit, require_same_hits
from .case import Case
from .processes import Daemon, Process, require
from .table import Comparison, ratio_at_least, ratio_at_most

LARGE_UPLOAD_TRIANGLES = 1_000_000


def rates(loads: Sequence[wrk.Load]) -> list[float]:
    return [load.rate for load in loads]


def p99s(loads: Sequence[wrk.Load]) -> list[float]:
    return [load.p99_ms for load in loads]


def raycast_path(case: Case) -> str:
    return f"/v1/meshes/{case.mesh}/raycast"


def sample_hits(case: Case, server: Process, path: str) -> list[Hit]:
    return [json_hit(server.send("POST", path, body)) for body in case.sample_bodies]


def raycast(case: Case) -> Iterator[Comparison]:
    peer = "fastify + three-mesh-bvh"
    with case.new_worker(case.setup.cache.fastify_command()) as fastify:
        path = raycast_path(case)
        hits = sample_hits(case, case.daemon, path)
        require_same_hits(hits, sample_hits(case, fastify, path), peer)
        wrk.post_rays(case, fastify, path, seconds=3)  # For its compiler.
        ours, theirs = case.interleave(
            partial(wrk.post_rays, case, case.daemon, path),
            partial(wrk.post_rays, case, fastify, path),
        )
    yield Comparison("JSON raycast", rates(ours), peer, rates(theirs), "req/s", ratio_at_least(2.5))
    yield Comparison("JSON raycast, p99", p99s(ours), peer, p99s(theirs), "ms", ratio_at_most(1))


def constant(case: Case) -> Iterator[Comparison]:
    path = raycast_path(case)
    answers = [case.daemon.send("POST", path, body) for body in case.sample_bodies[:21]]
    typical = sorted(answers, key=len)[len(answers) // 2]
    with case.new_worker([case.setup.build / "bench/constant", typical.decode()]) as server:
        require(server.send("POST", path, b"{}") == typical, "the constant is another answer")
        ours, theirs = case.interleave(
            partial(wrk.post_rays, case, case.daemon, path),
            partial(wrk.post_rays, case, server, path),
        )
    # Well under 100% means that wrk was the limit, which flatters the ratio.
    peer = f"libmicrohttpd, a constant ({median(load.busy for load in theirs):.0%} busy)"
    target = ratio_at_least(0.55)
    yield Comparison("JSON raycast", rates(ours), peer, rates(theirs), "req/s", target)


def pick(case: Case) -> Iterator[Comparison]:
    daemon = case.daemon
    paths = {
        "pick": daemon.open_session(case.mesh) + "/pick",
        "snap": f"/v1/meshes/{case.mesh}/snap",
    }
    hits = sample_hits(case, daemon, raycast_path(case))
    for name, path in paths.items():
        answers = [daemon.send("POST", path, body) for body in case.sample_bodies]
        require(list(map(json_hit, answers)) == hits, f"{name} and raycast hit different things")
        cursors = map(json.loads, answers)
        require(all(c["snap"] for c in cursors if c["hit"]), f"{name} did not snap a hit")
    sides = [partial(wrk.post_rays, case, daemon, p) for p in [raycast_path(case), *paths.values()]]
    raycasts, *others = map(rates, case.interleave(*sides))
    for name, ours in zip(paths, others):
        yield Comparison(name, ours, "our raycast", raycasts, "req/s", ratio_at_least(0.8))


def pick_latency_during(
    case: Case, daemon: Daemon, work: Callable[[], list[str]]
) -> Iterator[list[float]]:
    """The p99s of picks while `work` repeats, and without. It names the meshes to delete."""
    path = daemon.open_session(daemon.upload(case.obj)) + "/pick"

    def hover() -> wrk.Load:
        # Paced like pointers. At full load, the wait in line would hide what the work adds.
        return wrk.post_rays(case, daemon, path, connections=8, seconds=2, rest_ms=2)

    def work_until(stop: threading.Event) -> list[str]:
        meshes = []
        while not stop.is_set():
            meshes += work()
        return meshes

    def hover_during_work() -> wrk.Load:
        stop = threading.Event()
        with ThreadPoolExecutor(1) as worker:
            meshes = worker.submit(work_until, stop)
            try:
                return hover()
            finally:
                stop.set()
                for mesh in meshes.result():
                    daemon.delete(mesh)

    return map(p99s, case.interleave(hover_during_work, hover))


def latency(case: Case) -> Iterator[Comparison]:
    large = case.obj
    if case.size < LARGE_UPLOAD_TRIANGLES:
        with Case(case.setup, "sheet", LARGE_UPLOAD_TRIANGLES, case.rounds) as larger:
            large = larger.obj
    with case.new_daemon(case.setup.cores[-2:]) as daemon:
        during, idle = pick_latency_during(case, daemon, lambda: [daemon.upload(large)])
    yield Comparison("pick during uploads, p99", during, "without", idle, "ms", ratio_at_most(3))

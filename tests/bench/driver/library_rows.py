"""Rows that call the library, with no daemon."""

from functools import partial
from typing import Any, Iterator, Sequence

from .answers import Hit, batch_hits, require_same_hits, require_same_loops
from .case import Case
from .processes import Worker, require
from .table import Comparison, figure_at_most, ratio_at_least


def milliseconds(answers: Sequence[dict[str, Any]]) -> list[float]:
    return [answer["seconds"] * 1000 for answer in answers]


def cast(case: Case, worker: Worker, command: str, name: str) -> float:
    """Gives rays a second, and leaves the hits for `hits_of`."""
    return case.ray_count / worker.ask(f"{command} {case.scratch / name}")["seconds"]


def hits_of(case: Case, name: str) -> list[Hit]:
    return batch_hits((case.scratch / name).read_bytes())


def rays(case: Case) -> Iterator[Comparison]:
    peer = "robust Embree"
    engines = ["single", "embree", "batch"]
    singly, embree, batched = case.interleave(
        *(partial(cast, case, case.library, f"cast {engine}", engine) for engine in engines)
    )
    single_hits, embree_hits, batched_hits = (hits_of(case, engine) for engine in engines)
    require_same_hits(single_hits, embree_hits, peer)
    require_same_hits(batched_hits, embree_hits, peer)
    require(
        all(a[1] == b[1] for a, b in zip(single_hits, batched_hits)),
        "single rays and the batch hit different triangles",
    )
    at_both_sizes = partial(Comparison, judged_sizes=(10_000, 1_000_000))
    yield at_both_sizes("library rays, singly", singly, peer, embree, "rays/s", ratio_at_least(0.8))
    yield Comparison("library rays, batched", batched, peer, embree, "rays/s", ratio_at_least(1))

    leaks = {engine: case.library.ask(f"leaks {engine}")["leaks"] for engine in engines}
    work = f"{case.ray_count:,} rays at shared vertices and edges"
    ours = leaks["single"] + leaks["batch"]
    yield at_both_sizes(work, [ours], peer, [leaks["embree"]], "leaks", figure_at_most(0))


def boundary(case: Case) -> Iterator[Comparison]:
    libigl = partial(case.python_stack.ask, "boundary")
    answers = case.interleave(partial(case.library.ask, "boundary"), libigl)
    for our, their in zip(*answers):
        require_same_loops(our["loops"], their["loops"])
    ours, theirs = map(milliseconds, answers)
    target = ratio_at_least(10)
    yield Comparison("boundary loops", ours, "libigl", theirs, "ms", target, is_time=True)

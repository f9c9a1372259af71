"""Measures Selvage beside its peers, and prints a Markdown table. See docs/performance.md."""

import argparse
import os
import platform
import re
import signal
import sys
import time
from pathlib import Path

from driver import bulk_rows, drape_rows, gather_row, hover_row, library_rows, query_rows, table
from driver.cache import Cache, MissingPeer
from driver.case import Case, Setup
from driver.processes import BenchError

ROWS = {
    "raycast": query_rows.raycast,
    "constant": query_rows.constant,
    "pick": query_rows.pick,
    "hover": hover_row.hover,
    "gather": gather_row.gather,
    "upload": bulk_rows.upload,
    "batch": bulk_rows.batch,
    "rays": library_rows.rays,
    "boundary": library_rows.boundary,
    "memory": bulk_rows.memory,
    "latency": query_rows.latency,
    "threads": bulk_rows.threads,
    "batch-cores": bulk_rows.batch_on_cores,
    "drape": drape_rows.beside_blender,
    "drape-cores": drape_rows.cores,
    "drape-growth": drape_rows.growth,
    "drape-preview": drape_rows.preview,
    "drape-body": drape_rows.same_body,
    "drape-latency": drape_rows.latency,
}
ROWS_FOR_EVERY_MESH = ["raycast", "pick", "upload", "batch", "rays", "boundary", "memory"]
SHAPES = ["sheet", "shuffled", "layers"]
MAIN_MESH = ("sheet", "1M")
OTHER_MESHES = [("shuffled", "1M"), ("layers", "1M"), ("sheet", "10k"), ("sheet", "10M")]


def triangles_in(size: str) -> int:
    return int(size[:-1]) * {"k": 1000, "M": 1_000_000}[size[-1]]


def size_argument(text: str) -> str:
    if not re.fullmatch(r"\d+[kM]", text) or not 10_000 <= triangles_in(text) < 20_000_000:
        raise argparse.ArgumentTypeError(f"{text} is not a size from 10k to 19M")
    return text


def rounds_argument(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a number of rounds")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--rows", nargs="*", choices=list(ROWS))
    parser.add_argument("--shapes", nargs="*", choices=SHAPES)
    parser.add_argument("--sizes", nargs="*", type=size_argument)
    parser.add_argument("--rounds", nargs="?", type=rounds_argument)
    return parser.parse_args()


def plan(chosen: argparse.Namespace) -> list[tuple[str, str, list[str], int]]:
    """The shape, size, rows and rounds of each case."""
    if chosen.rows or chosen.shapes or chosen.sizes:
        return [
            (shape, size, chosen.rows or list(ROWS), chosen.rounds or 5)
            for size in chosen.sizes or [MAIN_MESH[1]]
            for shape in chosen.shapes or [MAIN_MESH[0]]
        ]
    others = [(*mesh, ROWS_FOR_EVERY_MESH, chosen.rounds or 3) for mesh in OTHER_MESHES]
    return [(*MAIN_MESH, list(ROWS), chosen.rounds or 5), *others]


def run_row(row: str, case: Case, mesh: str) -> bool:
    """False when a check failed. A missed target or a missing peer is only reported."""
    try:
        for comparison in ROWS[row](case):
            print(table.format_line(comparison, mesh, case.size), flush=True)
    except MissingPeer as reason:
        print(table.format_absence(row, mesh, f"not run: {reason}"), flush=True)
    except BenchError as reason:
        print(table.format_absence(row, mesh, f"**failed**: {reason}"), flush=True)
        return False
    return True


def processor_name() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else platform.machine()


def main() -> int:
    chosen = parse_arguments()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("The benchmark needs two cores: one for what it measures, and one for the client.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the servers are ended too.
    setup = Setup(chosen.build.resolve(), Cache(chosen.cache), cores)
    os.sched_setaffinity(0, cores[:1])
    start, load = time.monotonic(), os.getloadavg()[0]
    passed = []
    print(table.HEADER, flush=True)
    for shape, size, rows, rounds in plan(chosen):
        with Case(setup, shape, triangles_in(size), rounds) as case:
            passed += [run_row(row, case, f"{shape} {size}") for row in rows]
    print(f"\n{processor_name()}, {len(cores)} cores, load {load:.1f} at the start.")
    print(f"Took {time.monotonic() - start:.0f} s.", *(f"{v}." for v in sorted(setup.versions)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

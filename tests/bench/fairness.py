"""Times one tenant's picks, gathers and probes while another does each heavy thing in turn.

See docs/performance.md. The exit status is 1 when a request failed or the target was missed.
"""

import argparse
import http.client
import json
import math
import multiprocessing
import os
import signal
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

from driver.heavy_loads import LOADS, Client, Load, grid
from driver.processes import BenchError, Daemon, require

HEAVY_KEY, LIGHT_KEY = "a" * 64, "b" * 64
TARGET_MS = 100
PAUSE_SECONDS = 0.01
RAY = {"origin": [1.5, 0.25, 1], "direction": [0, 0, -1]}


def light_requests(url: str) -> dict[str, Callable[[int], object]]:
    """Each takes its repeat's number. Consecutive gathers add an edge, so each is stored."""
    owner, picker, gatherer, prober = (Client(url, LIGHT_KEY) for _ in range(4))
    session = owner.open_session(owner.upload(grid(1000, 1)))["path"]
    gather = f"{session}/lists/hem/gather"
    return {
        "pick": lambda _: picker.call("POST", f"{session}/pick", {"ray": RAY}),
        "gather": lambda turn: gatherer.call("POST", gather, {"edge": turn}),
        "probe": lambda turn: prober.call("GET", ["/healthz", "/readyz"][turn % 2]),
    }


def time_repeats(request: Callable[[int], object], seconds: float) -> list[float]:
    """Sorted milliseconds. A repeat counts from when it was due, so a stall delays many."""
    start = time.monotonic()
    times = []
    for turn in range(int(seconds / PAUSE_SECONDS)):
        due = start + turn * PAUSE_SECONDS
        time.sleep(max(0, due - time.monotonic()))
        request(turn)
        times.append(1000 * (time.monotonic() - due))
    return sorted(times)


def run_load(load: Load, url: str, seconds: float, ready: Callable[[], object]) -> None:
    steps = load(lambda key=HEAVY_KEY: Client(url, key))
    ready()
    end = time.monotonic() + seconds

    def repeat(step: Callable[[], object]) -> None:
        try:
            while time.monotonic() < end:
                step()
        except Exception:
            traceback.print_exc()
            os._exit(1)  # At once, since the other threads may outlast the measurement.

    with ThreadPoolExecutor(len(steps)) as pool:
        list(pool.map(repeat, steps))


def measure(daemon: Daemon, load: Load, seconds: float) -> tuple[list[list[float]], float]:
    """The light requests' times, and the cores that the daemon used. The load has a process of
    its own, so that it does not hold this interpreter's lock."""
    requests = light_requests(daemon.url)
    context = multiprocessing.get_context("fork")
    ready = context.Event()
    heavy = context.Process(target=run_load, args=(load, daemon.url, seconds, ready.set))
    heavy.start()
    try:
        while not ready.wait(0.1):
            require(heavy.is_alive(), "the load could not be prepared")
        start, spent = time.monotonic(), daemon.cpu_seconds()
        with ThreadPoolExecutor(len(requests)) as pool:
            times = list(pool.map(lambda each: time_repeats(each, seconds), requests.values()))
        cores = (daemon.cpu_seconds() - spent) / (time.monotonic() - start)
        require(not heavy.exitcode, "the load failed")
        return times, cores
    finally:
        heavy.kill()
        heavy.join()


def run_row(name: str, program: Path, keys: str, seconds: float) -> bool:
    cores = sorted(os.sched_getaffinity(0))
    try:
        with Daemon(cores, program, 0, [f"--keys={keys}"]) as daemon:
            times, used = measure(daemon, LOADS[name], seconds)
    except (BenchError, OSError, http.client.HTTPException, json.JSONDecodeError) as reason:
        print(f"| {name} | **failed**: {reason} |", flush=True)
        return False
    tails = [each[math.ceil(0.99 * len(each)) - 1] for each in times]
    is_met = max(tails) <= TARGET_MS
    cells = " | ".join(f"{tail:.1f} ms" for tail in tails)
    print(f"| {name} | {used:.1f} | {cells} | {'met' if is_met else '**missed**'} |", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--rows", nargs="*", choices=list(LOADS))
    parser.add_argument("--seconds", type=float, default=4)
    chosen = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the daemon is ended too.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(f"| Load | Daemon's cores | Pick p99 | Gather p99 | Probe p99 | {TARGET_MS} ms |")
    print("| --- " * 6 + "|")
    with tempfile.NamedTemporaryFile("w") as keys:
        print(f"heavy {HEAVY_KEY}\nlight {LIGHT_KEY}", file=keys, flush=True)
        results = [
            run_row(name, chosen.program.resolve(), keys.name, chosen.seconds)
            for name in chosen.rows or LOADS
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Runs of wrk. One that meets an error status or a socket error fails."""

import json
import os
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from .case import Case
from .processes import Process, pinned, require

CONNECTIONS = 32
SCRIPTS = Path(__file__).resolve().parent


@dataclass
class Load:
    requests: int
    rate: float
    p99_ms: float
    busy: float  # The server's CPU time over the run's time.


def run(server: Process, cores: Sequence[int], arguments: Sequence[object]) -> Load:
    cpu_before = server.cpu_seconds()
    output = subprocess.run(
        pinned(cores, ["wrk", "--timeout=30s", *arguments]),
        env={**os.environ, "WRK_REPORT": str(SCRIPTS / "report.lua")},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    report = json.loads(output.splitlines()[-1])
    require(
        report["requests"] > 0 and report["refused"] == 0 and report["broken"] == 0,
        f"{server.name} did not answer every request well: {report}",
    )
    return Load(
        requests=report["requests"],
        rate=report["requests"] / report["seconds"],
        p99_ms=report["p99_ms"],
        busy=(server.cpu_seconds() - cpu_before) / report["seconds"],
    )


def post_rays(
    case: Case,
    server: Process,
    path: str,
    *,
    cores: Sequence[int] = (),
    connections: int = CONNECTIONS,
    seconds: int = 1,
    rest_ms: int = 0,
    bodies: Path | None = None,
) -> Load:
    """Posts `bodies`, or the case's rays, one a request, from a random place among them."""
    options = [f"-t{len(cores) or 1}", f"-c{connections}", f"-d{seconds}s"]
    script = ["-s", SCRIPTS / "bodies.lua", server.url + path]
    arguments = [bodies or case.folder / "bodies.jsonl", random.random(), rest_ms]
    return run(server, cores or case.client_core, [*options, *script, "--", *arguments])


def repeat_cycles(case: Case, server: Process, cycles: Sequence[Sequence[str]]) -> Load:
    """A connection for each cycle repeats its lines of "METHOD PATH BODY", in order."""
    for number, cycle in enumerate(cycles):
        (case.scratch / str(number)).write_text("\n".join(cycle))
    options = [f"-t{len(cycles)}", f"-c{len(cycles)}", "-d1s", "-s", SCRIPTS / "cycles.lua"]
    return run(server, case.client_core, [*options, server.url, "--", case.scratch])

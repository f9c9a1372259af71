"""The sample T-shirt and mannequin, in a daemon and in Blender. Lengths are in centimetres."""

import json
import math
import os
import shutil
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

from .cache import BENCH, PEERS, MissingPeer
from .case import Case
from .cloth_quality import Mesh, Point, stitches_of
from .processes import Daemon, pinned, require

EXAMPLES = BENCH.parent.parent / "api/examples"
SPACING = 2.0
SLEEVE_ARC = 1.3 * math.pi


def mannequin() -> bytes:
    return (EXAMPLES / "mannequin.glb").read_bytes()


def read_mesh(daemon: Daemon, mesh: str) -> Mesh:
    exported = daemon.call("GET", f"/v1/meshes/{mesh}/export?format=json")
    return Mesh(exported["vertices"], exported["triangles"])


def subdivided(mesh: Mesh) -> Mesh:
    """The same surface, with four times the triangles."""
    vertices, middles = list(mesh.vertices), {}
    for first, second in sorted(mesh.edges()):
        middles[first, second] = middles[second, first] = len(vertices)
        vertices.append([(p + q) / 2 for p, q in zip(vertices[first], vertices[second])])
    triangles = []
    for a, b, c in mesh.triangles:
        ab, bc, ca = middles[a, b], middles[b, c], middles[c, a]
        triangles += [(a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca)]
    return Mesh(vertices, triangles)


def file_of(mesh: Mesh) -> bytes:
    return json.dumps({"vertices": mesh.vertices, "triangles": mesh.triangles}).encode()


@dataclass
class Drape:
    seconds: float
    peak_bytes: int  # Above the daemon's resident memory before.
    result: Mesh

    def bits(self) -> bytes:
        return b"".join(struct.pack("3d", *vertex) for vertex in self.result.vertices)


class Fitting:
    """A session with the T-shirt's panels placed round a body."""

    def __init__(self, daemon: Daemon, body_file: bytes, spacing: float = SPACING) -> None:
        self.daemon = daemon
        self.body = json.loads(daemon.send("POST", "/v1/meshes", body_file, status=201))["id"]
        self.spacing = spacing
        self.open_session()

    def open_session(self) -> None:
        daemon = self.daemon
        self.path = "/v1/sessions/" + daemon.call("POST", "/v1/sessions", {"unit": "cm"}, 201)["id"]
        design = (EXAMPLES / "t-shirt.json").read_bytes()
        daemon.send("POST", f"{self.path}/import?spacing={self.spacing}", design)
        daemon.call("PUT", f"{self.path}/body", {"mesh": self.body})

    def drape(self) -> Drape:
        """The status 201 shows that the answer did not come from the store."""
        resident = self.daemon.restart_peak_memory()
        start = time.perf_counter()
        answer = self.daemon.call("POST", f"{self.path}/drape", {"keep": True}, 201)
        seconds = time.perf_counter() - start
        peak_bytes = self.daemon.peak_resident_bytes() - resident
        require(answer["report"]["settled"], "the drape did not settle")
        self.draped = answer["mesh"]["id"]
        return Drape(seconds, peak_bytes, read_mesh(self.daemon, self.draped))

    def forget_drape(self) -> None:
        """Keeps the body, and makes the daemon simulate the same drape again."""
        self.daemon.send("DELETE", self.path, status=204)
        self.daemon.delete(self.draped)
        self.open_session()

    def stream(self) -> tuple[float, float]:
        """The seconds until the first preview has arrived, and until the answer has."""
        start = time.perf_counter()
        lines = self.daemon.lines(f"{self.path}/drape", {"preview": True})
        arrivals = [(time.perf_counter() - start, line) for line in lines]
        previews = [seconds for seconds, line in arrivals[:-1] if b'"vertices"' in line]
        require(bool(previews), "the stream had no preview")
        require("report" in json.loads(arrivals[-1][1]), f"the stream failed: {arrivals[-1]}")
        return previews[0], arrivals[-1][0]


def transformed(matrix: Sequence[float], point: Point) -> Point:
    return [sum(m * c for m, c in zip(matrix[axis::4], [*point, 1])) for axis in range(3)]


def curled(points: Sequence[Point]) -> list[Point]:
    """Bends a flat piece backwards round its y axis, which stretches nothing."""
    low, high = min(x for x, _, _ in points), max(x for x, _, _ in points)
    middle, radius = (low + high) / 2, (high - low) / SLEEVE_ARC
    turns = [((x - middle) / radius, y) for x, y, _ in points]
    return [(middle + radius * math.sin(a), y, radius * (math.cos(a) - 1)) for a, y in turns]


class Panels:
    """A fitting's panels as one mesh, still unsewn."""

    def __init__(self, fitting: Fitting) -> None:
        daemon = fitting.daemon
        sewn = daemon.call("POST", f"{fitting.path}/sew", {"maps": True}, 201)
        self.flat = Mesh([], [])
        self.joints: list[int] = []  # For each vertex, the one that it becomes in the weld.
        self.start: list[Point] = []
        for name, panel in daemon.call("GET", fitting.path)["panels"].items():
            mesh, joints = read_mesh(daemon, panel["mesh"]), sewn["maps"]["vertices"][name]
            self._add(mesh, panel["transform"], joints)
        is_unsplit = sewn["mesh"]["triangle_count"] == len(self.flat.triangles)
        require(is_unsplit, "the weld split triangles, so Blender would get other panels")

    def _add(self, mesh: Mesh, matrix: Sequence[float], joints: list[int]) -> None:
        """Our solver rolls a flat sleeve round the arm. Blender cannot, so it gets one curled."""
        first = len(self.joints)
        self.flat.vertices += mesh.vertices
        self.flat.triangles += [[first + v for v in triangle] for triangle in mesh.triangles]
        self.joints += joints
        is_sleeve = len(set(joints)) < len(joints)
        start = curled(mesh.vertices) if is_sleeve else mesh.vertices
        self.start += [transformed(matrix, point) for point in start]


def scaled(points: Sequence[Point], factor: float) -> list[Point]:
    return [[factor * coordinate for coordinate in point] for point in points]


def drape_in_blender(case: Case, panels: Panels, body: Mesh) -> tuple[float, list[Point]]:
    """The seconds of simulation, and where it left each vertex of the panels."""
    blender = shutil.which("blender")
    if blender is None:
        raise MissingPeer("blender is not on the PATH")
    cloth: dict[str, Any] = {"triangles": panels.flat.triangles}
    cloth.update(vertices=scaled(panels.start, 0.01), stitches=stitches_of(panels.joints))
    figure = {"vertices": scaled(body.vertices, 0.01), "triangles": body.triangles}
    scene, result = case.scratch / "scene.json", case.scratch / "result.json"
    scene.write_text(json.dumps({"cloth": cloth, "body": figure}))
    command = [blender, "--background", "--factory-startup", "--threads", 1]
    command += ["--python-exit-code", 1, "--python", PEERS / "blender_drape.py"]
    # Blender takes its modules from the first Python on the PATH, which must be the system's.
    environment = {**os.environ, "PATH": f"{Path(blender).parent}:{os.environ['PATH']}"}
    run = subprocess.run(
        pinned(case.core, [*command, "--", scene, result]), capture_output=True, env=environment
    )
    require(run.returncode == 0, f"Blender failed: {run.stderr[-300:]!r}")
    answer = json.loads(result.read_text())
    case.setup.versions.add(f"Blender {answer['version']}")
    return answer["seconds"], scaled(answer["vertices"], 100)

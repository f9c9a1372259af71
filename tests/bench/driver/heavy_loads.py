"""What the heavy tenant of the fairness benchmark does.

A load prepares its meshes and sessions, and returns steps. Each step is repeated on its own thread.
"""

import http.client
import itertools
import json
import math
import socket
import struct
import time
import uuid
from functools import partial
from typing import Any, Callable, Iterable, Sequence
from urllib.parse import urlsplit

from .processes import require

Step = Callable[[], object]
Connect = Callable[..., "Client"]
Load = Callable[[Connect], list[Step]]


class Client:
    """One connection, with one key or token."""

    def __init__(self, url: str, key: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.headers = {"Authorization": f"Bearer {key}"}

    def begin(self, method: str, path: str, body: object = None) -> None:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(method, path, data, self.headers)

    def call(self, method: str, path: str, body: object = None, may_wait: bool = False) -> bytes:
        """With `may_wait`, a 503 is no failure: the heavy tenant may be told to try again."""
        self.begin(method, path, body)
        response = self.connection.getresponse()
        answer = response.read()
        is_expected = response.status < 300 or (may_wait and response.status == 503)
        require(is_expected, f"{method} {path} got {response.status}: {answer[:200]!r}")
        return answer

    def upload(self, obj: bytes) -> str:
        return json.loads(self.call("POST", "/v1/meshes", obj))["id"]

    def open_session(self, mesh: str, **fields: object) -> dict[str, Any]:
        session = json.loads(self.call("POST", "/v1/sessions", {"mesh": mesh, **fields}))
        return {**session, "path": f"/v1/sessions/{session['id']}"}


def obj(points: Iterable[Sequence[float]], faces: Iterable[Sequence[int]]) -> bytes:
    lines = [f"v {x} {y} 0\n" for x, y in points]
    lines += ["f " + " ".join(str(corner + 1) for corner in face) + "\n" for face in faces]
    return "".join(lines).encode()


def grid(columns: int, rows: int) -> bytes:
    width = columns + 1
    corners = (row * width + column for row in range(rows) for column in range(columns))
    return obj(
        ((x, y) for y in range(rows + 1) for x in range(width)),
        ((first, first + 1, first + width + 1, first + width) for first in corners),
    )


def fan(count: int) -> bytes:
    angles = (2 * math.pi * index / count for index in range(count))
    return obj(
        [(0, 0), *((math.cos(angle), math.sin(angle)) for angle in angles)],
        ((0, 1 + index, 1 + (index + 1) % count) for index in range(count)),
    )


def posts(connect: Connect, count: int, path: str, body: object) -> list[Step]:
    return [partial(connect().call, "POST", path, body, may_wait=True) for _ in range(count)]


def idle(_: Connect) -> list[Step]:
    return [partial(time.sleep, 0.1)]


def uploads(connect: Connect) -> list[Step]:
    file = grid(400, 400)

    def upload(client: Client) -> None:
        client.call("POST", "/v1/meshes", f"# {uuid.uuid4()}\n".encode() + file, may_wait=True)

    return [partial(upload, connect()) for _ in range(12)]


def hub_rays(connect: Connect) -> list[Step]:
    """A small body, each of whose rays meets every triangle."""
    mesh = connect().upload(fan(100_000))
    rays = struct.pack("<6f", 0, 0, 1, 0, 0, -1) * 682
    return posts(connect, 8, f"/v1/meshes/{mesh}/raycast/batch", rays)


def outlier_rays(connect: Connect) -> list[Step]:
    mesh = connect().upload(grid(300, 300) + b"v 1e20 0 0\nf 1 2 -1\n")
    rays = b"".join(struct.pack("<6f", x / 3, x / 4, 1, 0, 0, -1) for x in range(682))
    return posts(connect, 8, f"/v1/meshes/{mesh}/raycast/batch", rays)


def locked_session(connect: Connect) -> list[Step]:
    """A token undoes and redoes in a large session, while its picks wait for the lock."""
    owner = connect()
    lists = {f"l{index}": {"first_edge": index, "count": 200_000} for index in range(200)}
    session = owner.open_session(owner.upload(grid(100_000, 1)), lists=lists)
    as_token, path = partial(connect, session["token"]), session["path"]
    editor = as_token()
    editor.call("PUT", f"{path}/panels/main", {"transform": {"position": [1, 0, 0]}})
    actions = itertools.cycle(["undo", "redo"])
    picks = posts(as_token, 16, f"{path}/pick", {"point": [0, 0, 0]})
    return [lambda: editor.call("POST", f"{path}/{next(actions)}"), *picks]


def many_writers(connect: Connect) -> list[Step]:
    """Long gestures in many sessions, which all wait for the store's write lock."""
    mesh = connect().upload(grid(10_000, 1))

    def gather(client: Client, session: str, edges: Any) -> None:
        client.call("POST", f"{session}/lists/hem/gather?gesture=drag", {"edge": next(edges)})

    sessions = [connect().open_session(mesh)["path"] for _ in range(32)]
    return [partial(gather, connect(), session, itertools.count()) for session in sessions]


def sews(connect: Connect, hang_up: bool) -> list[Step]:
    owner = connect()
    mesh = owner.upload(grid(400, 400))
    places = itertools.count()

    def sew(client: Client, session: str) -> None:
        transform = {"position": [next(places), 0, 0]}
        client.call("PUT", f"{session}/panels/main", {"transform": transform})
        if hang_up:
            client.begin("POST", f"{session}/sew")
            time.sleep(0.05)
            client.connection.close()
        else:
            client.call("POST", f"{session}/sew", may_wait=True)

    return [partial(sew, connect(), owner.open_session(mesh)["path"]) for _ in range(16)]


def drapes(connect: Connect) -> list[Step]:
    """Half of the clients take previews. Each drape has a new `up`, so none is known."""
    owner = connect()
    mesh = owner.upload(grid(40, 40))
    tilts = itertools.count()

    def drape(client: Client, session: str) -> None:
        request = {"pins": [{"list": "edge"}], "up": [next(tilts), 0, 100], "preview": True}
        client.call("POST", f"{session}/drape", request, may_wait=True)

    clients = [connect() for _ in range(8)]
    for client in clients[::2]:
        client.headers["Accept"] = "application/x-ndjson"
    fields = {"unit": "cm", "lists": {"edge": {"edges": [0, 1]}}}
    return [partial(drape, each, owner.open_session(mesh, **fields)["path"]) for each in clients]


def slow_downloads(connect: Connect) -> list[Step]:
    owner = connect()
    mesh = owner.upload(grid(400, 400))
    token = owner.open_session(mesh)["token"]

    def download(client: Client) -> None:
        client.begin("GET", f"/v1/meshes/{mesh}/export?format=obj")
        client.connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        response = client.connection.getresponse()
        require(response.status in (200, 503), f"an export got {response.status}")
        while response.read(4096):
            time.sleep(0.1)

    return [partial(download, connect(token)) for _ in range(32)]


LOADS: dict[str, Load] = {
    "idle": idle,
    "uploads": uploads,
    "hub-rays": hub_rays,
    "outlier-rays": outlier_rays,
    "locked-session": locked_session,
    "many-writers": many_writers,
    "sews": partial(sews, hang_up=False),
    "abandoned-sews": partial(sews, hang_up=True),
    "drapes": drapes,
    "slow-downloads": slow_downloads,
}

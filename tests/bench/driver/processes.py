"""The programs that are measured, each pinned to its cores and ended on leaving its `with`."""

import http.client
import json
import os
import subprocess
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any, Iterator, Sequence
from urllib.parse import urlsplit

DEFAULT_UPLOAD_LIMIT = 255 << 20
QUIET_SECONDS = 0.2


class BenchError(Exception):
    """A measurement that cannot be trusted."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise BenchError(complaint)


def pinned(cores: Sequence[int], command: Sequence[object]) -> list[str]:
    return ["taskset", "--cpu-list", ",".join(map(str, cores)), *map(str, command)]


class Process:
    def __init__(self, cores: Sequence[int], command: Sequence[object], **options: Any) -> None:
        self.name = Path(str(command[0])).name
        self.child = subprocess.Popen(pinned(cores, command), text=True, **options)
        self.url = ""

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.wait()

    def resident_bytes(self) -> int:
        pages = Path(f"/proc/{self.child.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    def restart_peak_memory(self) -> int:
        """Lowers the peak of resident memory to what is resident now, and gives that."""
        Path(f"/proc/{self.child.pid}/clear_refs").write_text("5")
        return self.resident_bytes()

    def peak_resident_bytes(self) -> int:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.child.pid}/stat").read_text().rpartition(")")[2].split()
        user_ticks, system_ticks = fields[11:13]
        return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")

    def send(self, method: str, path: str, *parts: bytes, status: int = 200) -> bytes:
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=600)
        headers = {"Content-Type": "application/json", "Content-Length": str(sum(map(len, parts)))}
        try:
            connection.request(method, path, parts, headers)
            response = connection.getresponse()
            answer = response.read()
        finally:
            connection.close()
        require(
            response.status == status,
            f"{self.name} answered {method} {path} with {response.status}: {answer[:300]!r}",
        )
        return answer

    def call(self, method: str, path: str, body: object = None, status: int = 200) -> Any:
        parts = [] if body is None else [json.dumps(body).encode()]
        return json.loads(self.send(method, path, *parts, status=status))

    def lines(self, path: str, body: object) -> Iterator[bytes]:
        """Posts the body, and gives each line of the streamed answer as it arrives."""
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=600)
        try:
            connection.request("POST", path, json.dumps(body), {"Accept": "application/x-ndjson"})
            yield from connection.getresponse()
        finally:
            connection.close()


class Worker(Process):
    """Prints a line of JSON when it is ready, and another for each command."""

    def __init__(self, cores: Sequence[int], command: Sequence[object], folder: Path) -> None:
        super().__init__(cores, command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        greeting = self._read()
        self.versions: str = greeting["versions"]
        self.url = greeting.get("url", "")

    def ask(self, command: str) -> Any:
        print(command, file=self.child.stdin, flush=True)
        return self._read()

    def _read(self) -> Any:
        line = self.child.stdout.readline()
        require(line != "", f"{self.name} ended early")
        return json.loads(line)


class Daemon(Process):
    """selvaged with default settings and a new SQLite store. Its cores decide its threads."""

    def __init__(
        self, cores: Sequence[int], program: Path, largest_upload: int, flags: Sequence[str] = ()
    ) -> None:
        # Beside the program, because the system's temporary folder may be in memory.
        self.folder = tempfile.TemporaryDirectory(prefix="bench-store-", dir=program.parent)
        log = Path(self.folder.name, "log")
        command = [program, "--listen=127.0.0.1:0", f"--store=sqlite:{self.folder.name}/store.db"]
        command += flags
        if largest_upload > DEFAULT_UPLOAD_LIMIT:
            command.append(f"--max-upload-bytes={2 * largest_upload}")
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SELVAGE_")}
        with log.open("w") as stderr:
            super().__init__(cores, command, stderr=stderr, env=environment)
        while not self.url:
            time.sleep(0.02)
            require(self.child.poll() is None, f"selvaged did not start: {log.read_text()}")
            for line in log.read_text().split("\n")[:-1]:
                if '"listening"' in line:
                    self.url = json.loads(line)["url"]

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self.folder.cleanup()

    def upload(self, obj: bytes) -> str:
        """Gives the new mesh's id. A comment makes the file one that the daemon has not seen."""
        comment = f"# {uuid.uuid4()}\n".encode()
        return json.loads(self.send("POST", "/v1/meshes", comment, obj, status=201))["id"]

    def delete(self, mesh: str) -> None:
        """Waits out the sweep and the checkpoint, which would take time from the next side."""
        self.send("DELETE", f"/v1/meshes/{mesh}", status=204)
        spent = -1.0
        while spent < self.cpu_seconds():
            spent = self.cpu_seconds()
            time.sleep(QUIET_SECONDS)

    def open_session(self, mesh: str) -> str:
        """Gives the session's path."""
        return "/v1/sessions/" + self.call("POST", "/v1/sessions", {"mesh": mesh}, 201)["id"]

"""The folder of installed peers and generated files, which clones may share."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
PEERS = BENCH / "peers"
CONDA_PACKAGES = ["trimesh=5", "igl=2.6", "open3d=0.19"]


class MissingPeer(Exception):
    """A row cannot run on this machine."""


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Cache:
    def __init__(self, folder: Path) -> None:
        """Waits for other runs that use the folder: they would spoil each other's figures."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self.lock = (self.folder / "lock").open("w")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress(f"Waiting for another benchmark that uses {folder}")
            fcntl.flock(self.lock, fcntl.LOCK_EX)

    def work(self, generator: Path, shape: str, triangles: int) -> Path:
        """The folder with the files of work/files.h, made again when their sources change."""
        sources = [*sorted((BENCH / "work").iterdir()), BENCH.parent / "support/shapes.c"]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        folder = self.folder / "work" / f"{shape}-{triangles}-{digest[:8]}"
        if not folder.exists():
            progress(f"Generating {folder}")
            unfinished = folder.with_suffix(".part")
            unfinished.mkdir(parents=True, exist_ok=True)
            subprocess.run([generator, shape, str(triangles)], cwd=unfinished, check=True)
            unfinished.rename(folder)
        return folder

    def fastify_command(self) -> list[object]:
        folder = self.folder / "node"
        folder.mkdir(exist_ok=True)
        for name in ["package.json", "package-lock.json", "fastify.js", "../../.npmrc"]:
            shutil.copy(PEERS / name, folder)
        wanted = (PEERS / "package-lock.json").read_text()
        self._install(folder, wanted, ["npm", "ci", "--prefix", folder])
        return ["node", folder / "fastify.js"]

    def python_stack_command(self) -> list[object]:
        return [self.python_with_peers(), "-I", PEERS / "python_stack.py"]

    def python_with_peers(self) -> Path:
        folder = self.folder / "python"
        install = ["micromamba", "create", "--yes", "--quiet", "--prefix", folder]
        install += ["--override-channels", "--channel", "conda-forge", *CONDA_PACKAGES]
        self._install(folder, " ".join(CONDA_PACKAGES), install)
        return folder / "bin/python"

    def _install(self, folder: Path, wanted: str, command: list) -> None:
        stamp = folder.with_suffix(".installed")
        if folder.exists() and stamp.exists() and stamp.read_text() == wanted:
            return
        if shutil.which(command[0]) is None:
            raise MissingPeer(f"its peer is installed by {command[0]}, which is not on the PATH")
        progress(f"Installing peers in {folder}")
        if subprocess.run(command, stdout=sys.stderr).returncode != 0:
            raise MissingPeer(f"{command[0]} could not install its peer")
        stamp.write_text(wanted)

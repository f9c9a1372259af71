"""Installs the peers if they are missing, and runs peers/triangle_meshing.py with their Python."""

import subprocess
import sys
from pathlib import Path

from driver.cache import PEERS, Cache, MissingPeer

if __name__ == "__main__":
    cache = Cache(Path(sys.argv[1]))
    try:
        python = cache.python_with_peers()
    except MissingPeer as missing:
        sys.exit(f"The benchmark cannot run: {missing}.")
    command = [python, "-I", PEERS / "triangle_meshing.py", *sys.argv[2:]]
    sys.exit(subprocess.run(command).returncode)

"""One shape at one size, with the programs that its rows share. Each starts at first use."""

import itertools
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Callable, Sequence, TypeVar

from .cache import Cache
from .processes import Daemon, Worker

Sample = TypeVar("Sample")


@dataclass
class Setup:
    build: Path
    cache: Cache
    cores: list[int]  # The last is for what is measured, and the first for its client.
    versions: set[str] = field(default_factory=set)


class Case(ExitStack):
    def __init__(self, setup: Setup, shape: str, size: int, rounds: int) -> None:
        super().__init__()
        self.setup = setup
        self.size = size
        self.rounds = rounds
        self.core = setup.cores[-1:]
        self.client_core = setup.cores[:1]
        self.folder = setup.cache.work(setup.build / "bench/generate", shape, size)
        self.triangle_count = (self.folder / "triangles.u32").stat().st_size // 12
        self.ray_count = (self.folder / "rays.f32").stat().st_size // 24
        self.scratch = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def interleave(self, *sides: Callable[[], Sample], most_rounds: int = 0) -> list[list[Sample]]:
        """Each side's samples. The order turns round every round, so that drift favours none."""
        samples: list[list[Sample]] = [[] for _ in sides]
        turns = list(zip(sides, samples))
        for _ in range(min(self.rounds, most_rounds or self.rounds)):
            for side, taken in turns:
                taken.append(side())
            turns.reverse()
        return samples

    def new_daemon(self, cores: Sequence[int]) -> Daemon:
        largest_upload = (self.folder / "mesh.obj").stat().st_size
        return Daemon(cores, self.setup.build / "selvaged", largest_upload)

    def new_worker(self, command: Sequence[object]) -> Worker:
        worker = Worker(self.core, command, self.folder)
        self.setup.versions.add(worker.versions)
        return worker

    @cached_property
    def obj(self) -> bytes:
        return (self.folder / "mesh.obj").read_bytes()

    @cached_property
    def rays(self) -> bytes:
        return (self.folder / "rays.f32").read_bytes()

    @cached_property
    def sample_bodies(self) -> list[bytes]:
        with (self.folder / "bodies.jsonl").open("rb") as file:
            return list(itertools.islice(file, 1000))

    @cached_property
    def daemon(self) -> Daemon:
        return self.enter_context(self.new_daemon(self.core))

    @cached_property
    def mesh(self) -> str:
        return self.daemon.upload(self.obj)

    @cached_property
    def library(self) -> Worker:
        return self.enter_context(self.new_worker([self.setup.build / "bench/library"]))

    @cached_property
    def python_stack(self) -> Worker:
        return self.enter_context(self.new_worker(self.setup.cache.python_stack_command()))

#!/usr/bin/env python3
"""Analyse programs on a Dask cluster. All workers need loopfacts, and the same files under the same paths.

Each program is a build with a compile_commands.json, or a tree of IR, and is linked on its own. Its report goes to
OUTPUT/NAME.jsonl, and the errors of its bad units to OUTPUT/NAME.errors. The exit status is 1 if there are any.
"""
import argparse
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, LocalCluster, as_completed

# The last key of a function that several shards may have from a header.
IDENTITY = re.compile(rb',"identity":"(\w+)"\}\n$')
# How often a step is tried again whose process was killed. Dask itself replaces a worker that dies.
RETRIES = 2


@dataclass(frozen=True)
class Program:
    source: Path
    output: Path
    shards: int
    tool: str
    directory: Path

    def file(self, extension: str) -> Path:
        return self.output / f"{self.source.name}.{extension}"

    def run(self, *arguments: object, may_fail: bool = False) -> bytes:
        """Gives its messages, if some unit was bad."""
        done = subprocess.run([self.tool, *map(str, arguments)], cwd=self.directory, stderr=subprocess.PIPE, check=False)
        if done.returncode not in ((0, 1) if may_fail else (0,)):
            raise RuntimeError(f"loopfacts {arguments[0]} ended with {done.returncode}\n{done.stderr.decode(errors='replace')}")
        return done.stderr if done.returncode else b""

    def summarise(self, shard: int) -> None:
        is_build = (self.directory / self.source / "compile_commands.json").exists()
        inputs = ["-p", self.source] if is_build else [self.source]
        self.run("summarise", *inputs, "--shard", f"{shard}/{self.shards}", "-o", self.file("work"))

    def combine(self, _after: Sequence[None]) -> None:
        self.run("combine", self.file("work"))

    def analyze(self, shard: int, _after: None) -> bytes:
        work = self.file("work")
        return self.run("analyze", "--summaries", work, "--shard", f"{shard}/{self.shards}", "-o", work / f"{shard}.jsonl", may_fail=True)

    def merge(self, errors: Sequence[bytes]) -> bytes:
        """Joins the parts in order, with each function of a header once. A shard of only bad units has no part."""
        work, seen = self.file("work"), set[bytes]()
        with (work / "all").open("wb") as report:
            for part in filter(Path.exists, (work / f"{shard}.jsonl" for shard in range(1, self.shards + 1))):
                with part.open("rb") as lines:
                    for line in lines:
                        if not (found := IDENTITY.search(line, max(0, len(line) - 64))):
                            report.write(line)
                        elif found[1] not in seen:
                            seen.add(found[1])
                            report.write(line[: found.start()] + b"}\n")
        (work / "all").replace(self.file("jsonl"))
        return b"".join(errors)

    def submit(self, client: Client) -> Future[bytes]:
        shards = range(1, self.shards + 1)
        outlined = [client.submit(self.summarise, shard, pure=False, retries=RETRIES) for shard in shards]
        combined = client.submit(self.combine, outlined, pure=False, retries=RETRIES)
        parts = [client.submit(self.analyze, shard, combined, pure=False, retries=RETRIES) for shard in shards]
        merged: Future[bytes] = client.submit(self.merge, parts, pure=False)
        return merged


def spread(client: Client, sources: Sequence[Path], output: Path, shards: int = 8, tool: str = "loopfacts") -> list[Path]:
    """Gives the files that list errors."""
    if len({source.name for source in sources}) < len(sources):
        raise ValueError("two programs have one name, and so would their reports")
    output.mkdir(parents=True, exist_ok=True)
    programs = [Program(source, output.resolve(), shards, tool, Path.cwd()) for source in sources]
    for program in programs:
        shutil.rmtree(program.file("work"), ignore_errors=True)
        program.file("errors").unlink(missing_ok=True)
    running = {program.submit(client): program for program in programs}
    for future in as_completed(running):
        program = running[future]
        if errors := future.result() if future.status == "finished" else f"{future.exception()}\n".encode():
            program.file("errors").write_bytes(errors)
        shutil.rmtree(program.file("work"), ignore_errors=True)
    return [program.file("errors") for program in programs if program.file("errors").exists()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", nargs="+", type=Path, metavar="PROGRAM")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--scheduler", help="the address of a running cluster (default: worker processes on this machine)")
    parser.add_argument("--shards", type=int, default=8, help="the tasks for each phase of a program")
    parser.add_argument("--tool", default="loopfacts", help="the binary, as the workers find it")
    args = parser.parse_args()
    try:
        with Client(args.scheduler or LocalCluster(threads_per_worker=1, dashboard_address=None)) as connection:
            listed = spread(connection, args.programs, args.output, args.shards, args.tool)
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {error}")
    raise SystemExit("\n".join(f"error: see {path}" for path in listed) or None)

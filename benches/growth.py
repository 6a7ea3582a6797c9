#!/usr/bin/env python3
"""Measures what ten times the devices, cases, versions or uploaded results cost the server.

All results are invented. It fails if a cost grows more than 15 times, or if a page passes 2 MB.
"""

import argparse
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from agent import peak_megabytes
from invented import stack_of
from store import Server

MAX_RATIO = 15
MAX_PAGE_BYTES = 2_000_000
REPEATS = 5
PAGES = (
    "/",
    "/matrix",
    "/matrix?versions=0",
    "/regressions?all=true",
    "/devices",
    "/devices/1",
    "/cases/d0/case-0",
    "/compare",
    "/advice",
    "/runs",
    "/runs/2",
    "/runs/2/d0/case-9",
    "/machines",
)
DOWNLOADS = ("/feed.atom", "/api/v1/matrix?sparse=true", "/export/runs", "/export/csv", "/export/junit")


@dataclass(frozen=True)
class Shape:
    """Each device has cases of its own."""

    devices: int
    cases: int
    versions: int


@dataclass(frozen=True)
class Cost:
    cpu_seconds: dict[str, float]
    peak_megabytes: float
    largest_page_bytes: int = 0


SMALL_SHAPES = {
    "devices": Shape(devices=50, cases=50, versions=2),
    "cases": Shape(devices=1, cases=5000, versions=20),
    "versions": Shape(devices=1, cases=50, versions=200),
}


def invented_run(shape: Shape, device: int, version: int) -> str:
    """Each version breaks a tenth of the cases, and fixes those that the one before it broke."""
    results = []
    for case in range(shape.cases):
        result = {"case": f"d{device}/case-{case}", "revision": "1", "status": "pass"}
        if (case + version) % 10 == 0:
            result |= {"status": "fail", "message": f"error {case}"}
        results.append(result)
    stack = stack_of(device, version)
    started = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=version)
    head = {"format": 1, "id": f"{device}-{version}", "machine": f"machine-{device}", "started": started.isoformat()}
    return json.dumps(head | {"stack": stack, "results": results}) + "\n"


def fill(clmatrix: Path, db: Path, shape: Shape) -> None:
    file = db.with_suffix(".jsonl")
    with file.open("w") as out:
        for device in range(shape.devices):
            out.writelines(invented_run(shape, device, version) for version in range(shape.versions))
    subprocess.run([clmatrix, "import", "--db", db, file], check=True, stderr=subprocess.DEVNULL)


@contextmanager
def serving(clmatrix: Path, db: Path) -> Iterator[Server]:
    server = Server(clmatrix, db)
    try:
        yield server
    finally:
        server.process.terminate()
        server.process.wait()


def cpu_seconds(server: Server) -> float:
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(server.process.pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def cpu_seconds_of_request(server: Server, path: str) -> float:
    before = cpu_seconds(server)
    server.request(path)
    return cpu_seconds(server) - before


def cost_of_reading(clmatrix: Path, shape: Shape) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "history.db")
        fill(clmatrix, db, shape)
        with serving(clmatrix, db) as server:
            server.request("/feed.atom")
            seconds = {"loading": cpu_seconds(server)}
            for path in PAGES + DOWNLOADS:
                seconds[path] = median(cpu_seconds_of_request(server, path) for _ in range(REPEATS))
            client = build_opener(ProxyHandler({}))
            largest_page = max(len(client.open(server.url + path).read()) for path in PAGES)
            return Cost(seconds, peak_megabytes(server.process.pid), largest_page)


def cost_of_uploading(clmatrix: Path, results: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.jsonl")
        file.write_text(invented_run(Shape(devices=1, cases=results, versions=1), 0, 0))
        with serving(clmatrix, Path(folder, "server.db")) as server:
            before = cpu_seconds(server)
            environment = os.environ | {"CLMATRIX_TOKEN": server.token, "CLMATRIX_DB": f"{folder}/agent.db"}
            upload = [clmatrix, "upload", "--server", server.url, file]
            subprocess.run(upload, check=True, env=environment, stderr=subprocess.DEVNULL)
            return Cost({"upload": cpu_seconds(server) - before}, peak_megabytes(server.process.pid))


def report(name: str, small: Cost, large: Cost) -> bool:
    """Prints the ratios, and returns whether all are within their limits."""
    ratios = {path: large.cpu_seconds[path] / seconds for path, seconds in small.cpu_seconds.items()}
    memory_ratio = large.peak_megabytes / small.peak_megabytes
    print(f"Ten times the {name}: {memory_ratio:.1f} times the memory ({large.peak_megabytes:.0f} MB)")
    if large.largest_page_bytes:
        print(f"    the largest page has {large.largest_page_bytes / 1e6:.2f} MB")
    for path, ratio in ratios.items():
        print(f"    {ratio:5.1f} times the CPU ({large.cpu_seconds[path] * 1e3:.0f} ms): {path}", flush=True)
    return max(memory_ratio, *ratios.values()) <= MAX_RATIO and large.largest_page_bytes <= MAX_PAGE_BYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clmatrix", type=Path, default="target/release/clmatrix")
    clmatrix = parser.parse_args().clmatrix

    verdicts = [report("results of an upload", cost_of_uploading(clmatrix, 1000), cost_of_uploading(clmatrix, 10000))]
    for name, small in SMALL_SHAPES.items():
        large = replace(small, **{name: 10 * getattr(small, name)})
        verdicts.append(report(name, cost_of_reading(clmatrix, small), cost_of_reading(clmatrix, large)))
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()

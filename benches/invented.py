#!/usr/bin/env python3
"""Prints an invented history as run documents, for the benchmarks. No driver made these results."""

import argparse
import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache

VERSIONS = 5
DAYS = 200
KINDS = ("link", "hang", "constant", "printf", "math")


@cache
def results(device: int, version: int, variant: int, cases: int) -> str:
    """One case in twenty fails over some of a device's versions, and one in a hundred is flaky."""
    fate, luck = random.Random(device), random.Random(f"{device} {version} {variant}")
    all_results = []
    for case in range(cases):
        draw, first_bad, fixed_in = fate.random(), fate.randrange(VERSIONS), fate.randrange(2 * VERSIONS)
        fails = first_bad <= version < fixed_in if draw < 0.05 else draw > 0.99 and luck.random() < 0.2
        build = round(luck.uniform(0.05, 0.1), 6)
        result = {"case": f"{KINDS[case % 5]}/invented-{case}", "revision": f"{case:016x}", "status": "pass"}
        times = {"seconds": round(build + 0.01, 6), "build_seconds": build, "kernel_seconds": round(build / 900, 9)}
        log = {"status": "fail", "message": f"error {case % 7}", "log": f"case {case}, version {version}: error\n" * 20}
        all_results.append(result | {"phase": "check"} | times | (log if fails else {}))
    return json.dumps(sorted(all_results, key=lambda result: result["case"]), separators=(",", ":"))


def stack_of(device: int, version: int) -> dict[str, str]:
    return {
        "platform_name": "Invented",
        "platform_version": "OpenCL 3.0",
        "device_name": f"Card {device}",
        "device_version": "OpenCL 3.0",
        "driver_version": f"{version + 1}.0",
        "os": "Linux",
    }


def run(name: str, machine: int, day: float, devices: int = 40, cases: int = 500) -> str:
    device, version = machine % devices, min(int(day * VERSIONS / DAYS), VERSIONS - 1)
    stack = stack_of(device, version)
    started = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day, seconds=machine)
    head = {"format": 1, "id": name, "machine": f"machine-{machine}", "started": started.isoformat(), "stack": stack}
    variant = random.Random(name).randrange(5)
    return f'{json.dumps(head)[:-1]}, "results": {results(device, version, variant, cases)}}}\n'


def history(nights: int, machines: int = 100, devices: int = 40, cases: int = 500) -> Iterator[str]:
    """The stacks are the same however many nights there are."""
    for night in range(nights):
        for machine in range(machines):
            yield run(f"{machine}-{night}", machine, night * DAYS / nights, devices, cases)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("nights", "machines", "devices", "cases"):
        parser.add_argument(option, type=int)
    print(*history(**vars(parser.parse_args())), sep="", end="")

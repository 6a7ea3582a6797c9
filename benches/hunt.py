#!/usr/bin/env python3
"""Compares `clmatrix hunt` with a plain generator of kernels, on PoCL 7.1.

The baseline is a program that takes FOLDER FIRST_SEED COUNT, and writes that many cases.

Speed is the number of wrong kernels for each CPU second of generating and running them. Only those count that
fail again by themselves. Causes are counted after
reduction, and by experiment, not by the hunt's own grouping: two cases have different causes if some other version or
setting of PoCL passes only one of them.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

DRIVER = "--with=pocl@7.1"
REFERENCE = "--reference-with=intel-cpu@2026.2.0"
EXPERIMENTS = [
    ["--with=pocl@5.0"],
    ["--with=pocl@6.0"],
    ["--with=pocl@7.1+debian"],
    [DRIVER, "--env=POCL_WORK_GROUP_METHOD=cbs"],
    [DRIVER, "--env=POCL_WORK_GROUP_METHOD=loops"],
    [DRIVER, "--env=POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable"],
]
FAILURES = ("fail", "hang", "crash")


class Bench:
    def __init__(self, clmatrix: str, folder: Path) -> None:
        self.clmatrix = clmatrix
        self.folder = folder

    def call(self, *arguments: str) -> bytes:
        return subprocess.run([self.clmatrix, *arguments], capture_output=True, check=False).stdout

    def failing_cases(self, cases: Path, flags: list[str]) -> set[str]:
        output = self.call("run", "--json", f"--db={self.folder}/runs.db", *flags, str(cases))
        return {line["case"] for line in map(json.loads, output.splitlines()) if line["status"] in FAILURES}

    def reduce(self, cases: list[Path], out: Path, seconds_each: float) -> None:
        out.mkdir()
        for case in cases:
            flags = [DRIVER, REFERENCE, "--no-cvise", f"--budget={seconds_each}", f"--db={self.folder}/runs.db"]
            self.call("reduce", str(case), f"--out={out / case.name}", *flags)
            if not (out / case.name).exists():
                shutil.copy(case, out)

    def count_causes(self, cases: Path) -> int:
        failed_experiments: dict[str, list[int]] = defaultdict(list)
        for number, flags in enumerate([[DRIVER], *EXPERIMENTS]):
            for case in self.failing_cases(cases, flags):
                failed_experiments[case].append(number)
        return len({tuple(numbers) for numbers in failed_experiments.values() if 0 in numbers})


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--clmatrix", default="target/release/clmatrix")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=300, help="of the baseline")
    parser.add_argument("--search-seconds", type=float, default=40)
    parser.add_argument("--reduce-seconds", type=float, default=180, help="for each side")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        bench = Bench(args.clmatrix, folder)
        plain, wrong, plain_reduced, found = (folder / name for name in ("plain", "wrong", "plain-reduced", "found"))

        started = cpu_seconds()
        subprocess.run([sys.executable, args.baseline, plain, str(args.seed), str(args.kernels)], check=True)
        plain_wrong = sorted(bench.failing_cases(plain, [DRIVER]))
        plain_seconds = cpu_seconds() - started

        started = cpu_seconds()
        hunt = ["hunt", DRIVER, f"--seed={args.seed}"]
        bench.call(*hunt, f"--out={wrong}", "--no-reduce", f"--budget={args.search_seconds}")
        hunt_seconds = cpu_seconds() - started
        hunt_wrong = len(bench.failing_cases(wrong, [DRIVER]))

        ratio = (hunt_wrong / hunt_seconds) / (len(plain_wrong) / plain_seconds)
        print(f"baseline: {len(plain_wrong)} wrong in {plain_seconds:.0f} CPU seconds")
        print(f"hunt: {hunt_wrong} wrong in {hunt_seconds:.0f} CPU seconds, {ratio:.1f} times the rate", flush=True)

        started = cpu_seconds()
        bench.reduce([plain / f"{case}.cl" for case in plain_wrong], plain_reduced, args.reduce_seconds / len(plain_wrong))
        plain_seconds += cpu_seconds() - started
        started = cpu_seconds()
        bench.call(*hunt, f"--out={found}", f"--budget={args.reduce_seconds}")
        hunt_seconds = cpu_seconds() - started

        plain_causes, hunt_causes = bench.count_causes(plain_reduced), bench.count_causes(found)
        print(f"baseline and `reduce`: {plain_causes} causes in {len(plain_wrong)} cases, {plain_seconds:.0f} CPU seconds")
        print(f"hunt: {hunt_causes} causes in {len(list(found.glob('*.cl')))} cases, {hunt_seconds:.0f} CPU seconds")
    return 0 if ratio >= 3 and hunt_causes > plain_causes else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs the corpus in other orders, with other --jobs and in a process a case, and compares the verdicts."""

import argparse
import json
import subprocess
import sys
import tempfile
import time

# The first run goes by id. The later ones start the slowest cases first, from its times.
WAYS = (["--jobs=1"], ["--jobs=4"], ["--fresh"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icd")
    parser.add_argument("--clmatrix", default="target/release/clmatrix")
    args = parser.parse_args()
    seen: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for flags in WAYS:
            command = [args.clmatrix, "run", "--json", "--icd", args.icd, "--db", f"{folder}/runs.db", *flags]
            began = time.perf_counter()
            for line in map(json.loads, subprocess.check_output(command, stderr=subprocess.DEVNULL).splitlines()):
                seen.setdefault(line["case"], []).append(line["status"])
            print(*flags, f"{time.perf_counter() - began:.0f} s")
    differing = {case: statuses for case, statuses in seen.items() if len(set(statuses)) > 1}
    print(f"{len(differing)} of {len(seen)} cases differ", *differing.items(), sep="\n")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())

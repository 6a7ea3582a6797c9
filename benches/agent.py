#!/usr/bin/env python3
"""Times the agent against piglit's cl-program-tester and a bare loop, on piglit's hand-written files.

All three compile with cold caches. Only files that piglit passes are used, and the others must pass
them too. The bare loop is the cases' reproducers, linked into one program with one context.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
# These write past their buffers, which a process that goes on to other cases may not survive.
UNDEFINED = {"bswap", "clz-optimizations"}
# piglit passes these only by its lax comparisons: see docs/piglit.md.
LAX = {"fdiv-modifiers-f32", "fdiv-modifiers-f64", "gegl-gamma-2-2-to-linear", "gegl-rgb-gamma-u8-to-ragabaf"}
SHARED = ["_Exit=end_case", "clCreateContext=one_context", "clReleaseContext=keep_context"]


def timed(command: list[str | Path], env: dict[str, str], cwd: Path) -> tuple[float, bytes]:
    began = time.perf_counter()
    output = subprocess.run(command, env=env, cwd=cwd, capture_output=True).stdout
    return time.perf_counter() - began, output


def bare_loop(clmatrix: Path, files: list[Path], work: Path) -> Path:
    for number, file in enumerate(files):
        source = subprocess.check_output([clmatrix, "repro", file])
        defines = [f"-D{it}" for it in [*SHARED, f"main=case_{number}"]]
        subprocess.run(["cc", "-w", *defines, "-c", "-xc", "-", "-o", work / f"{number}.o"], input=source, check=True)
    (work / "cases.inc").write_text("".join(f"CASE({number})\n" for number in range(len(files))))
    sources = [HERE / "bare_loop.c", *work.glob("*.o")]
    subprocess.run(["cc", f"-I{work}", *sources, "-lOpenCL", "-lm", "-o", work / "loop"], check=True)
    return work / "loop"


def peak_megabytes(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0)


def agent(command: list[str | Path], cwd: Path) -> tuple[float, float, list[str]]:
    began, peak, statuses = time.perf_counter(), 0.0, []
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for line in process.stdout or []:
            statuses.append(json.loads(line)["status"])
            peak = max(peak, peak_megabytes(process.pid))
    return time.perf_counter() - began, peak, statuses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icd", type=lambda text: Path(text).resolve())
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    parser.add_argument("--piglit", type=Path, default="/usr/lib/x86_64-linux-gnu/piglit")
    parser.add_argument("--clmatrix", type=lambda text: Path(text).resolve(), default="target/release/clmatrix")
    args = parser.parse_args()

    found = {file.stem: file for file in sorted((args.piglit / "tests/cl/program").rglob("*.cl"))}
    candidates = [file for name, file in found.items() if name not in UNDEFINED | LAX][:: args.every]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        env = os.environ | {"OCL_ICD_VENDORS": str(args.icd), "POCL_KERNEL_CACHE": "0", "POCL_CACHE_DIR": folder}
        tester = args.piglit / "bin/cl-program-tester"
        tested = {file: timed([tester, file], env, args.piglit) for file in candidates}
        files = [file for file, (_, output) in tested.items() if b'{"result": "pass"' in output]
        piglit = sum(tested[file][0] for file in files)

        loop, output = timed([bare_loop(args.clmatrix, files, work)], env, work)
        assert output.count(b"PASS\n") == len(files), "the bare loop has other verdicts"
        print(f"{len(files)} files: piglit {piglit:.1f} s, bare loop {loop:.1f} s")
        for name, jobs in (("one at a time", ["--jobs=1"]), ("all cores", [])):
            command = [args.clmatrix, "run", "--json", "--icd", args.icd, "--db", work / f"{name}.db", *jobs]
            seconds, peak, statuses = agent([*command, *(f"--cases={file}" for file in files)], work)
            assert statuses == ["pass"] * len(files), "the agent has other verdicts"
            print(
                f"agent, {name}: {seconds:.1f} s, {piglit / seconds:.1f} times as fast as piglit,"
                f" {seconds / loop:.2f} times the loop's time, {peak:.0f} MB"
            )


if __name__ == "__main__":
    main()

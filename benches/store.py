#!/usr/bin/env python3
"""Times the store and the server on ten million invented results, against a tenth of them.

Needs wrk, cc, libsqlite3-dev, and 3 GB in the temporary folder.
"""

import argparse
import itertools
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import invented
from agent import HERE, peak_megabytes

PAGES = ("/", "/matrix", "/cases/link/invented-5", "/compare?from=1&to=161", "/regressions")
NUMBERS = itertools.count()


class Server:
    def __init__(self, clmatrix: Path, db: Path) -> None:
        self.token = subprocess.check_output([clmatrix, "token", "create", "bench", "--db", db], text=True).strip()
        command = [clmatrix, "serve", "--db", db, "--listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.url = next(self.process.stdout or iter(())).strip()

    def request(self, path: str, body: str | None = None) -> float:
        connection = HTTPConnection(self.url.removeprefix("http://"))
        began = time.perf_counter()
        connection.request("POST" if body else "GET", path, body, {"Authorization": f"Bearer {self.token}"})
        response = connection.getresponse()
        while response.read(1 << 20):
            pass
        assert response.status == 200, f"{path}: {response.status}"
        return time.perf_counter() - began

    def upload(self, machine: int = 0) -> float:
        number = next(NUMBERS)
        return self.request("/api/v1/runs", invented.run(f"new-{number}", machine, invented.DAYS + number / 1000))

    def after_upload(self, path: str) -> float:
        self.upload()
        return self.request(path)

    def p99(self, path: str, agents: int) -> tuple[float, str]:
        """Each agent uploads a whole run of 500 results every second."""
        done, errors = threading.Event(), []

        def agent(machine: int) -> None:
            while not done.wait(1):
                try:
                    self.upload(machine)
                except (AssertionError, OSError) as error:
                    errors.append(error)

        threads = [threading.Thread(target=agent, args=(machine,)) for machine in range(agents)]
        for thread in threads:
            thread.start()
        load = ["wrk", "-t1", "-c64", "-d10s", "--timeout", "30s", "--latency", "-H", "Accept-Encoding: gzip"]
        report = subprocess.check_output([*load, self.url + path], text=True)
        done.set()
        for thread in threads:
            thread.join()
        assert not errors and "Non-2xx" not in report and "Socket errors" not in report, (errors, report)
        [(number, unit)] = re.findall(r"99%\s+([\d.]+)(\w+)", report)
        return float(number) * {"us": 1e-6, "ms": 1e-3, "s": 1}[unit], re.findall(r"Requests/sec:\s+(\d+)", report)[0]


def compare(name: str, servers: list[Server], measure: Callable[[Server], float]) -> None:
    """In turns, so that both sides meet the same noise."""
    base, large = map(median, zip(*([measure(server) for server in servers] for _ in range(21))))
    print(f"{name}: {large * 1e3:.1f} ms against {base * 1e3:.1f} ms, {large / base:.2f} times", flush=True)


def fill(clmatrix: Path, db: Path, nights: int) -> float:
    file = db.with_suffix(".jsonl")
    with file.open("w") as out:
        out.writelines(invented.history(nights))
    began = time.perf_counter()
    subprocess.run([clmatrix, "import", "--db", db, file], check=True)
    seconds = time.perf_counter() - began
    file.unlink()
    return seconds


def measure_servers(empty: Server, tenth: Server, whole: Server) -> None:
    compare("upload, against an empty database", [empty, whole], Server.upload)
    for path in PAGES:
        compare(path, [tenth, whole], lambda server: server.request(path))
        compare(f"{path} after an upload", [tenth, whole], lambda server: server.after_upload(path))
    print(f"a past date: {whole.request('/matrix?as_of=2026-04-10'):.2f} s")
    for path in PAGES[:2]:
        (quiet, rate), (busy, _) = whole.p99(path, 0), whole.p99(path, 16)
        print(f"wrk {path}: {rate} a second; p99 {busy:.3f} s with uploads, {quiet:.3f} s without, {busy / quiet:.2f} times")
    print(f"export of all results: {whole.request('/export/runs'):.0f} s")
    print(f"the server's peak memory: {peak_megabytes(whole.process.pid):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=200)
    parser.add_argument("--clmatrix", type=Path, default="target/release/clmatrix")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        empty, tenth, whole, plain, inserts = (Path(folder, it) for it in "empty tenth whole plain inserts".split())
        fill(args.clmatrix, tenth, args.nights // 10)
        imported = fill(args.clmatrix, whole, args.nights)
        subprocess.run(["cc", "-O2", HERE / "plain_inserts.c", "-lsqlite3", "-o", inserts], check=True)
        baseline = float(subprocess.check_output([inserts, whole, plain]))
        print(f"import: {imported:.1f} s against {baseline:.1f} s of plain inserts, {imported / baseline:.2f} times")
        print(f"on disk: {whole.stat().st_size / (args.nights * 100 * 500):.1f} bytes a result, all tables counted")
        servers = [Server(args.clmatrix, db) for db in (empty, tenth, whole)]
        try:
            measure_servers(*servers)
        finally:
            for server in servers:
                server.process.terminate()
                server.process.wait()


if __name__ == "__main__":
    main()

"""What the benchmarks share: their options, and running the runner."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

Json = dict[str, Any]


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runner", default=str(ROOT / "build/bin/runner"))
    parser.add_argument("--fixtures", default=str(ROOT / "build/tests/fixtures"))
    parser.add_argument("--device", default="auto", help="as for the runner")
    return parser


def run_json(command: list[str]) -> Any:
    """Exit code 1 is a verdict, which the JSON holds; anything else ends the benchmark."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def run_cases(options: argparse.Namespace, settings: Json) -> list[Json]:
    """The records of one job, which must all pass."""
    with tempfile.TemporaryDirectory() as out:
        command = [options.runner, "--json", "--no-peak", "--device", options.device, "--out", out]
        for key, value in settings.items():
            command += ["--set", f"{key}={value}"]
        records: list[Json] = run_json(command)["results"]
    for record in records:
        if record["status"] != "passed":
            raise SystemExit(f"{record['id']} is {record['status']}: {record['reason']}")
    return records


def run_case(options: argparse.Namespace, settings: Json) -> Json:
    return run_cases(options, settings)[0]


def chosen_device(options: argparse.Namespace) -> Json:
    record = run_case(options, {"plugin": "transmission", "size": 1, "iterations": 1})
    device: Json = record["device"]
    print(f"{device['label']}: {device['name']}, driver {device['driver']}\n")
    return device


@dataclass
class Cost:
    seconds: float
    own_mib: float
    largest_mib: float


def own_peak_mib(process: int) -> float:
    for line in Path(f"/proc/{process}/status").read_text().splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) / 1024
    return 0


def cost_of(command: list[str], code: int | None = 0) -> Cost:
    """The kernel's account mixes a process with its children, so its own peak is polled.

    A `code` of None stands for either verdict.
    """
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    own_mib = 0.0
    while True:
        own_mib = max(own_mib, own_peak_mib(child.pid))
        ended, status, usage = os.wait4(child.pid, os.WNOHANG)
        if ended:
            break
        time.sleep(0.005)
    if os.waitstatus_to_exitcode(status) not in ((0, 1) if code is None else (code,)):
        raise SystemExit(f"{' '.join(command)} did not exit with {code}")
    return Cost(time.perf_counter() - start, own_mib, usage.ru_maxrss / 1024)


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)

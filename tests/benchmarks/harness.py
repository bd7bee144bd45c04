"""What the benchmarks share: their options, and running the runner."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

Json = dict[str, Any]


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runner", default=str(ROOT / "build/bin/runner"))
    parser.add_argument("--device", default="auto", help="as for the runner")
    return parser


def run_json(command: list[str]) -> Any:
    """Exit code 1 is a verdict, which the JSON holds; anything else ends the benchmark."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def run_case(options: argparse.Namespace, settings: Json) -> Json:
    """The record of one case, which must pass."""
    with tempfile.TemporaryDirectory() as out:
        command = [options.runner, "--json", "--device", options.device, "--out", out]
        for key, value in settings.items():
            command += ["--set", f"{key}={value}"]
        record: Json = run_json(command)["results"][0]
    if record["status"] != "passed":
        raise SystemExit(f"{record['id']} is {record['status']}: {record['reason']}")
    return record


def chosen_device(options: argparse.Namespace) -> Json:
    record = run_case(options, {"plugin": "transmission", "size": 1, "iterations": 1})
    device: Json = record["device"]
    print(f"{device['label']}: {device['name']}, driver {device['driver']}\n")
    return device


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)

"""The sheet against clpeak, on one device and by the device's clock on both sides."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time

from harness import Json, print_row, run_case, run_json

# For each row: clpeak's heading, and the job and parameters of our largest case.
ROWS = {
    "f16, GFLOP/s": ("Half-precision compute", "arithmetic", "type", "f16"),
    "f32, GFLOP/s": ("Single-precision compute", "arithmetic", "type", "f32"),
    "f64, GFLOP/s": ("Double-precision compute", "arithmetic", "type", "f64"),
    "i32, GOP/s": ("Integer compute (", "arithmetic", "type", "i32"),
    "read in 1 GiB, GB/s": ("Global memory bandwidth", "memory", "access", "read"),
}
SAME_SET = "read in clpeak's working set, GB/s"
LATENCY = "from enqueue to start, us"
WHOLE = "the whole run, s"
Rates = dict[str, float]


def sheet(options: argparse.Namespace, device: Json) -> Rates:
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        records = run_json([options.runner, "sheet", "--json", "--device", options.device,
                            "--out", out])["results"]
        rates = {WHOLE: time.perf_counter() - start}
    for row, (_, job, key, value) in ROWS.items():
        for record in records:
            if (record["name"], record["params"].get(key), record["status"]) == (
                    job, value, "passed"):
                phase = record["phases"]["kernel"]
                rates[row] = phase["bytes_per_s" if job == "memory" else "items_per_s"] / 1e9
    for record in records:
        if phase := record.get("phases", {}).get("start"):
            rates[LATENCY] = 1e6 / phase["items_per_s"]
    size = "512MiB" if device["type"] == "cpu" else "2GiB"
    reads = run_case(options, {"plugin": "sheet_memory", "size": size, "iterations": 9})
    rates[SAME_SET] = reads["phases"]["kernel"]["bytes_per_s"] / 1e9
    return rates


def clpeak(device: Json) -> Rates:
    """The best of each section."""
    variables = {**os.environ, "POCL_AFFINITY": "1", "OCL_ICD_VENDORS": device["library"],
                 "OCL_ICD_FILENAMES": device["library"], "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
    start = time.perf_counter()
    text = subprocess.check_output(["clpeak", "--use-event-timer"], text=True, env=variables)
    rates = {WHOLE: time.perf_counter() - start}
    own = next(part for part in text.split("Device: ") if part.startswith(device["name"]))
    for row, (heading, *_) in ROWS.items():
        for section in own.split("\n\n"):
            if heading in section and (figures := re.findall(r": ([0-9.]+)", section)):
                rates[row] = max(map(float, figures))
    rates[SAME_SET] = rates["read in 1 GiB, GB/s"]
    if latency := re.search(r"Kernel launch latency : ([0-9.]+) us", own):
        rates[LATENCY] = float(latency[1])
    return rates


def hold_sheet_against_clpeak(options: argparse.Namespace, device: Json) -> None:
    if not shutil.which("clpeak"):
        print("\nclpeak is not installed")
        return
    rounds = [(sheet(options, device), clpeak(device)) for _ in range(options.rounds)]
    print()
    print_row("Sheet", "clrunner", "clpeak", "Ratio")
    print("|---|--:|--:|--:|")
    for row in [*ROWS, SAME_SET, LATENCY, WHOLE]:
        ours, theirs = (statistics.median(rates.get(row, 0) for rates in side)
                        for side in zip(*rounds))
        print_row(row, *(f"{rate:.4g}" if rate else "skipped" for rate in (ours, theirs)),
                  f"{ours / theirs:.2f}" if ours and theirs else "")

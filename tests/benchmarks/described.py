#!/usr/bin/env python3
"""Holds a workload written in YAML against the same as a plugin, and measures what it costs."""

import json
import statistics
import tempfile

from harness import ROOT, Json, chosen_device, cost_of, option_parser, print_row, run_case

TWIN = json.dumps({
    "source": str(ROOT / "tests/fixtures/plugins/accumulate.cl"),
    "buffers": {
        "x": {"type": "uint", "count": "size", "init": "random"},
        "y": {"type": "uint", "count": "size", "init": "random",
              "expect": "(y[i] + launches * x[i]) % 2^32"}},
    "steps": [{"count": "launches", "do": [
        {"launch": "accumulate", "args": ["x", "y"], "global": "size", "local": 256}]}]})

BY_FORMULA = json.dumps({
    "source": str(ROOT / "configs/examples/saxpy.cl"),
    "buffers": {
        "x": {"type": "float", "count": "size", "init": "i % 1000 / 8"},
        "y": {"type": "float", "count": "size", "init": "sin(i)",
              "expect": "2 * x[i] + y[i]", "ulps": 1}},
    "steps": [{"launch": "saxpy", "args": ["x", "y", 2, "size"], "global": "size"}]})

# On as many cores, in pieces that fit their caches.
IN_NUMPY = """
import os, numpy
from concurrent.futures import ThreadPoolExecutor

def piece(start):
    i = numpy.arange(start, start + 2**16)
    own = slice(start, start + 2**16)
    x[own], y[own] = i % 1000 / 8, numpy.sin(i)
    result[own] = 2 * x[own] + y[own]
    expected = (2 * x[own].astype("f8") + y[own]).astype("f4")
    return (abs(result[own] - expected) <= abs(numpy.spacing(expected))).all()

x, y, result = numpy.empty((3, 2**24), "f4")
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    assert all(pool.map(piece, range(0, 2**24, 2**16)))
"""


def main() -> None:
    options = option_parser(__doc__).parse_args()
    on_gpu = chosen_device(options)["type"] == "gpu"

    def kernel_ns(workload: Json, size: int, launches: int) -> float:
        settings = {**workload, "size": size, "params.launches": launches, "iterations": 20}
        return float(run_case(options, settings)["phases"]["kernel"]["median_ns"])

    plugin = {"plugin": f"{options.fixtures}/accumulate/accumulate_0.so"}
    print_row("Elements", "Launches", "Plugin", "YAML over plugin")
    print("|--:|--:|--:|--:|")
    for power, launches in [(25, 1), (27, 1), (16, 1000), (23, 1000)] if on_gpu else [(22, 1)]:
        pairs = [(kernel_ns(plugin, 2**power, launches),
                  kernel_ns({"workload": TWIN}, 2**power, launches)) for _ in range(3)]
        print_row(f"2^{power}", launches,
                  f"{statistics.median(pair[0] for pair in pairs) / 1000:.0f} µs",
                  f"{statistics.median(pair[1] / pair[0] for pair in pairs):.3f}")

    with tempfile.TemporaryDirectory() as scratch:
        def cost(number: int, *arguments: str) -> tuple[float, float]:
            spent = cost_of([options.runner, "--device", options.device,
                             "--out", f"{scratch}/{number}", *arguments])
            return spent.seconds, spent.largest_mib

        saxpy = [str(ROOT / "configs/examples/saxpy.yaml"), "--set", "size=2^16"]
        seconds, idle_mib = sorted(cost(number, *saxpy) for number in range(5))[2]
        print(f"\nsaxpy.yaml at 2^16, from start to end: {seconds:.2f} s")
        large = ["--set", f"workload={BY_FORMULA}", "--set", "size=2^24", "--set", "iterations=1"]
        seconds, mib = min(cost(number, *large) for number in (5, 6))
        print(f"Two buffers of 64 MiB made, and one checked, by formula: {seconds:.2f} s in all, "
              f"{mib - idle_mib:.0f} MiB more")
    peer = min(cost_of(["/usr/bin/python3", "-c", IN_NUMPY]).seconds for _ in range(2))
    print(f"The same in NumPy, which has no driver to start: {peer:.2f} s; "
          f"speed {peer / seconds:.2f}")


if __name__ == "__main__":
    main()

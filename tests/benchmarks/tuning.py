#!/usr/bin/env python3
"""Tunes the example's matrix product beside cuBLAS, and the shipped plugins beside their `auto`."""

import json
import tempfile
import time

from harness import ROOT, Json, chosen_device, option_parser, print_row, run_json
from peers import Contests

PLUGINS: dict[str, Json] = {
    "merklize": {"variant": ["per_level", "fused"]},
    "scan": {"variant": ["multi_pass", "single_pass", "single_pass_ptx"]},
    "dot_prod": {"variant": ["two_pass", "one_pass"], "global_work_size": ["auto", "2^17..2^20"]},
    "transmission": {},
}


def main() -> None:
    options = option_parser(__doc__).parse_args()
    options.iterations = 20
    on_gpu = chosen_device(options)["type"] == "gpu"

    def tuned(*arguments: str) -> Json:
        with tempfile.TemporaryDirectory() as out:
            record: Json = run_json([options.runner, "--json", "--device", options.device,
                                     "--out", out, *arguments])["results"][0]
        if record["status"] != "passed":
            raise SystemExit(f"{record['id']} is {record['status']}: {record['reason']}")
        return record

    side = 4096 if on_gpu else 256
    start = time.perf_counter()
    record = tuned(str(ROOT / "configs/examples/gemm.yaml"), "--set", f"size={side}")
    tune, time_ns = record["tune"], record["phases"]["kernel"]["median_ns"]
    print(f"gemm: {tune['tried']} of {tune['space']} in {time.perf_counter() - start:.0f} s, "
          f"failures {tune.get('failures')}; {tune['winner']} takes {time_ns / 1e6:.3f} ms, and is "
          f"{tune['gain']:.2f}x as fast as the default")
    if on_gpu:
        contests = Contests(options, on_gpu)
        contests.build_peers()
        if peer := contests.program("cuda", "gemm")({"sizes": [side]}).get((side, "kernel")):
            print(f"cuBLAS takes {peer / 1e6:.3f} ms: "
                  f"the winner has {peer / time_ns:.2f} of its speed")

    print_row("Plugin", "Size", "Winner", "Its speed over that of auto")
    print("|---|--:|---|--:|")
    for plugin, params in PLUGINS.items():
        size = {"merklize": "2^22", "transmission": "2^28"}.get(plugin, "2^26")
        space = {"params": {**params, "work_group_size": "64..1024"}, "trials": 20}
        tune = tuned("--set", f"plugin={plugin}", "--set", f"size={size}",
                     "--set", f"tune={json.dumps(space)}")["tune"]
        print_row(plugin, size, tune["winner"], f"{tune['gain']:.3f}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs the shipped plugins and their peers in turn, on the same sizes, and prints the ratios."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from harness import HERE, Json, chosen_device, option_parser, print_row, run_case

Times = dict[str, float]
# Takes the case's settings. Gives None if the peer is not installed.
Peer = Callable[[Json], Times | None]


@dataclass
class Contest:
    settings: Json
    peers: dict[str, Peer]
    phases: tuple[str, ...] = ("kernel",)


class Contests:
    def __init__(self, options: argparse.Namespace, on_gpu: bool) -> None:
        self.options = options
        self.on_gpu = on_gpu
        self.programs = Path(options.runner).resolve().parent.parent / "peers"

    def build_peers(self) -> None:
        gpu = f"-DPEERS_ON_GPU={self.on_gpu}"
        for step in (["-S", str(HERE / "peers"), "-B", str(self.programs), gpu],
                     ["--build", str(self.programs), "-j", str(os.cpu_count())]):
            subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)

    def runner(self, settings: Json) -> Times:
        record = run_case(self.options, {"iterations": self.options.iterations, **settings})
        return {name: phase["median_ns"] for name, phase in record["phases"].items()}

    def runner_with(self, changes: Json) -> Peer:
        return lambda settings: self.runner({**settings, **changes})

    def program(self, name: str, work: str) -> Peer:
        def run(settings: Json) -> Times | None:
            if not (self.programs / name).exists():
                return None
            command = [self.programs / name, work, settings["size"], self.options.iterations]
            # A peer on PoCL has its threads kept apart, as ours are.
            variables = {**os.environ, "POCL_AFFINITY": "1"}
            lines = subprocess.check_output(
                list(map(str, command)), text=True, env=variables).splitlines()
            return {line.split()[0]: float(line.split()[1]) for line in lines}

        return run

    def b3sum(self, settings: Json) -> Times | None:
        """b3sum's time for as many compressions as the tree takes, on a cached file."""
        if not shutil.which("b3sum"):
            return None
        blocks = 2 * settings["size"]
        with tempfile.NamedTemporaryFile() as file:
            for _ in range(blocks // 2**14):
                file.write(os.urandom(2**20))
            file.flush()
            os.fsync(file.fileno())
            times = []
            for _ in range(self.options.iterations):
                start = time.perf_counter_ns()
                subprocess.run(["b3sum", file.name], check=True, stdout=subprocess.DEVNULL)
                times.append(time.perf_counter_ns() - start)
        # It also makes one parent for every chunk of 16 blocks.
        return {"kernel": statistics.median(times) * settings["size"] / (blocks * 17 / 16)}

    def for_gpu(self) -> list[Contest]:
        per_level = {"per_level": self.runner_with({"params.variant": "per_level"})}
        sizes = (2**20, 2**24, 2**28)
        return [
            *(Contest({"plugin": "merklize", "size": size}, per_level) for size in (2**20, 2**25)),
            *(Contest({"plugin": "scan", "params.type": kind, "size": size},
                      {"CUB": self.program("cuda", f"scan_{kind}")})
              for kind in ("f32", "u32") for size in sizes),
            *(Contest({"plugin": "dot_prod", "size": size}, {"cuBLAS": self.program("cuda", "dot")})
              for size in sizes),
            *(Contest({"plugin": "transmission", "size": size},
                      {"cudaMemcpy": self.program("cuda", "copy")},
                      ("upload", "kernel", "download")) for size in (2**28, 2**30)),
            Contest({"plugin": "transmission", "size": 1},
                    {"a CUDA kernel": self.program("cuda", "copy")}),
        ]

    def for_cpu(self) -> list[Contest]:
        return [
            Contest({"plugin": "merklize", "size": 2**23},
                    {"per_level": self.runner_with({"params.variant": "per_level"}),
                     "b3sum": self.b3sum}),
            *(Contest({"plugin": "scan", "params.type": kind, "size": 2**26},
                      {"std::inclusive_scan": self.program("standard_library", f"scan_{kind}"),
                       "Boost.Compute": self.program("boost_compute", f"scan_{kind}")})
              for kind in ("f32", "u32")),
            Contest({"plugin": "dot_prod", "size": 2**26},
                    {"OpenBLAS": self.program("openblas", "dot"),
                     "OpenBLAS, a call per core": self.program("openblas", "dot_split")}),
            Contest({"plugin": "transmission", "size": 2**28},
                    {"memcpy on all cores": self.program("standard_library", "copy")}),
        ]

    def for_spirv(self) -> list[Contest]:
        """The peer is the source build of the same variant."""
        source = {"source build": self.runner_with({"build": "source"})}
        elements = 2**28 if self.on_gpu else 2**26
        cases: list[Json] = [
            {"plugin": "merklize", "size": elements // 8},
            {"plugin": "scan", "size": elements,
             "params.variant": "single_pass" if self.on_gpu else "cpu"},
            {"plugin": "dot_prod", "size": elements},
            {"plugin": "transmission", "size": 4 * elements},
        ]
        return [Contest({**case, "build": "spirv"}, source) for case in cases]

    def hold(self, contest: Contest) -> None:
        """Rounds alternate, so that a busy moment costs both sides alike."""
        ours: list[Times] = []
        theirs: dict[str, list[Times | None]] = {name: [] for name in contest.peers}
        for _ in range(self.options.rounds):
            ours.append(self.runner(contest.settings))
            for name, peer in contest.peers.items():
                theirs[name].append(peer(contest.settings))
        work = " ".join(str(value) for key, value in contest.settings.items() if key != "size")
        size = f"2^{contest.settings['size'].bit_length() - 1}"
        for name, rounds in theirs.items():
            for phase in contest.phases:
                own = statistics.median(times[phase] for times in ours) / 1e6
                found = [times[phase] / 1e6 for times in rounds if times]
                other = statistics.median(found) if found else None
                print_row(work, size, phase, f"{own:.4g}", name,
                          f"{other:.4g}" if other else "not installed",
                          f"{other / own:.2f}" if other else "")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=15)
    parser.add_argument("--only", default="", help="one plugin")
    parser.add_argument("--spirv", action="store_true", help="SPIR-V builds against source builds")
    options = parser.parse_args()
    contests = Contests(options, chosen_device(options)["type"] == "gpu")
    if options.spirv:
        chosen = contests.for_spirv()
    else:
        contests.build_peers()
        chosen = contests.for_gpu() if contests.on_gpu else contests.for_cpu()
    print_row("Work", "Size", "Phase", "clrunner, ms", "Peer", "Peer, ms", "Speed over the peer's")
    print("|---|---|---|--:|---|--:|--:|")
    for contest in chosen:
        if options.only in contest.settings["plugin"]:
            contests.hold(contest)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs the shipped plugins and their peers in turn, on the same sizes, and prints the ratios."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

from harness import HERE, ROOT, Json, chosen_device, option_parser, print_row, run_cases, run_json
from sheet_peer import hold_sheet_against_clpeak

# By size and phase, in nanoseconds.
Times = dict[tuple[int, str], float]
# Takes the job's settings. Gives no times if the peer is not installed.
Peer = Callable[[Json], Times]

EVERY_SIZE = [1000, 30_011, 1_000_003, 3_000_000, 2**24, 200_000_001]


@dataclass
class Contest:
    settings: Json
    peers: dict[str, Peer]
    # For each of our phases, the peer's phases, of which the fastest counts.
    phases: dict[str, list[str]] = field(default_factory=lambda: {"kernel": ["kernel"]})

    def title(self) -> str:
        return " ".join(str(value) for key, value in self.settings.items() if key != "sizes")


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
        records = run_cases(self.options, {"iterations": self.options.iterations, **settings})
        return {(record["size"], name): phase["median_ns"]
                for record in records for name, phase in record["phases"].items()}

    def runner_with(self, changes: Json) -> Peer:
        return lambda settings: self.runner({**settings, **changes})

    def program(self, name: str, work: str, bytes_each: int = 1) -> Peer:
        def run(settings: Json) -> Times:
            if not (self.programs / name).exists():
                return {}
            command = [self.programs / name, work, self.options.iterations,
                       *(size * bytes_each for size in settings["sizes"])]
            # A peer has its threads on PoCL kept apart, and on a CPU huge pages, as we do.
            variables = {**os.environ, "POCL_AFFINITY": "1",
                         "GLIBC_TUNABLES": f"glibc.malloc.hugetlb={int(not self.on_gpu)}"}
            lines = subprocess.check_output(
                list(map(str, command)), text=True, env=variables).splitlines()
            return {(int(size) // bytes_each, phase): float(time_ns)
                    for size, phase, time_ns in map(str.split, lines)}

        return run

    def b3sum(self, settings: Json) -> Times:
        """b3sum's time for as many compressions as the tree takes, on a cached file."""
        if not shutil.which("b3sum"):
            return {}
        size, = settings["sizes"]
        blocks = 2 * size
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
        return {(size, "kernel"): statistics.median(times) * size / (blocks * 17 / 16)}

    def baseline(self) -> dict[str, Peer]:
        return {"our own baseline, per_level": self.runner_with({"params.variant": "per_level"})}

    def for_gpu(self) -> list[Contest]:
        def scan(kind: str, sizes: list[int], order: str = "any") -> Contest:
            return Contest({"plugin": "scan", "params.type": kind, "params.order": order,
                            "sizes": sizes}, {"CUB": self.program("cuda", f"scan_{kind}")})

        def chunks(keep: str, peer: str, phase: str) -> Contest:
            return Contest({"plugin": "merklize", "params.overlap": "chunks", "params.keep": keep,
                            "sizes": [2**25]}, {peer: self.program("cuda", "duplex", 32)},
                           {"end_to_end": [phase]})

        def copies(settings: Json, work: str, *phases: str) -> Contest:
            return Contest({"plugin": "transmission", "sizes": [2**30], **settings},
                           {"CUDA": self.program("cuda", work)}, {name: [name] for name in phases})

        return [
            Contest({"plugin": "merklize", "sizes": [2**20, 2**25]}, self.baseline()),
            chunks("tree", "CUDA's copies both ways at once", "both_ways"),
            chunks("root", "CUDA's pinned upload", "one_way"),
            *(scan(kind, EVERY_SIZE) for kind in ("f32", "f64")),
            *(scan(kind, EVERY_SIZE[3:]) for kind in ("u32", "u64", "i64")),
            scan("f32", [2**28], "fixed"),
            *(Contest({"plugin": "dot_prod", "params.type": kind, "sizes": EVERY_SIZE},
                      {"cuBLAS or CUB": self.program("cuda", f"dot_{kind}")},
                      {"kernel": ["cuBLAS", "CUB"]}) for kind in ("f32", "f64")),
            copies({"sizes": [1, 2**30]}, "copy", "upload", "kernel", "download"),
            copies({"params.host_memory": "staged"}, "pageable", "upload", "download"),
            copies({"params.direction": "duplex"}, "duplex", "duplex"),
        ]

    def for_cpu(self) -> list[Contest]:
        return [
            Contest({"plugin": "merklize", "sizes": [2**23]},
                    {**self.baseline(), "b3sum": self.b3sum}),
            *(Contest({"plugin": "scan", "params.type": kind, "sizes": [2**22, 2**26]},
                      {"std::inclusive_scan on all cores":
                       self.program("standard_library", f"scan_{kind}"),
                       "Boost.Compute": self.program("boost_compute", f"scan_{kind}")})
              for kind in ("f32", "u32")),
            Contest({"plugin": "dot_prod", "sizes": [2**22, 2**26]},
                    {"OpenBLAS on all cores": self.program("openblas", "dot")}),
            Contest({"plugin": "transmission", "sizes": [2**24, 2**28]},
                    {"memcpy on all cores": self.program("standard_library", "copy")}),
            Contest({"plugin": "transmission", "sizes": [2**28]},
                    {"our own download": self.runner}, {"upload": ["download"]}),
        ]

    def for_spirv(self) -> list[Contest]:
        """The peer is the source build of the same variant."""
        source = {"source build": self.runner_with({"build": "source"})}
        elements = 2**28 if self.on_gpu else 2**26
        cases: list[Json] = [
            {"plugin": "merklize", "sizes": [elements // 8]},
            {"plugin": "scan", "sizes": [elements],
             "params.variant": "single_pass" if self.on_gpu else "cpu"},
            {"plugin": "dot_prod", "sizes": [elements]},
            {"plugin": "transmission", "sizes": [4 * elements]},
        ]
        return [Contest({**case, "build": "spirv"}, source) for case in cases]

    def hold(self, contest: Contest) -> None:
        """Rounds alternate, so that a busy moment costs both sides alike."""
        ours: list[Times] = []
        theirs: dict[str, list[Times]] = {name: [] for name in contest.peers}
        for _ in range(self.options.rounds):
            ours.append(self.runner(contest.settings))
            for name, peer in contest.peers.items():
                theirs[name].append(peer(contest.settings))
        for name, rounds in theirs.items():
            for size in contest.settings["sizes"]:
                for phase, rivals in contest.phases.items():
                    own = statistics.median(times[size, phase] for times in ours) / 1e3
                    other = min(statistics.median(times[size, rival] for times in rounds)
                                for rival in rivals) / 1e3 if all(rounds) else None
                    print_row(contest.title(), size, phase, f"{own:.5g}", name,
                              f"{other:.5g}" if other else "not installed",
                              f"{other / own:.2f}" if other else "")


def first_run(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        records = run_json([options.runner, str(ROOT / "configs/merklize.yaml"), "--json",
                            "--device", options.device, "--out", out])["results"]
        seconds = time.perf_counter() - start
    timed = sum(sum(phase["samples_ns"]) for one in records for phase in one["phases"].values())
    print(f"\nconfigs/merklize.yaml takes {seconds:.1f} s, {seconds / timed * 1e9:.2f} times its "
          "timed phases")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=15)
    parser.add_argument("--only", action="append", help="rows whose work holds this text")
    parser.add_argument("--spirv", action="store_true", help="SPIR-V builds against source builds")
    options = parser.parse_args()
    device = chosen_device(options)
    contests = Contests(options, device["type"] == "gpu")
    if options.spirv:
        chosen = contests.for_spirv()
    else:
        if options.only != ["sheet"]:
            contests.build_peers()
        chosen = contests.for_gpu() if contests.on_gpu else contests.for_cpu()
    print_row("Work", "Size", "Phase", "clrunner, us", "Peer", "Peer, us", "Speed over the peer's")
    print("|---|--:|---|--:|---|--:|--:|")
    for contest in chosen:
        if any(text in contest.title() for text in options.only or [""]):
            contests.hold(contest)
    if not options.spirv and "sheet" in (options.only or ["sheet"]):
        hold_sheet_against_clpeak(options, device)
    if not (options.only or options.spirv or contests.on_gpu):
        first_run(options)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Repeats one matrix of 50 cases, and counts false alarms and real slowdowns that are caught."""

import json
import shutil
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from harness import HERE, Json, chosen_device, option_parser, print_row, run_json

HISTORY = 10
WATCHED = "watched/"


class Nights:
    """One case runs slowed.cl, whose extra work is set in a header so that its id stays."""

    def __init__(self, runner: str, device: Json, folder: Path) -> None:
        self.runner = runner
        self.folder = folder
        self.count = 0
        shutil.copy(HERE / "slowed.cl", folder)
        sizes = "2^13..2^22" if device["type"] == "gpu" else "2^11..2^20"
        watched = {"name": "watched", "plugin": "merklize", "kernel": "slowed.cl",
                   "size": 2**22 if device["type"] == "gpu" else 2**19,
                   "params": {"variant": "per_level"}}
        jobs = [{"plugin": "merklize", "exclude": {"size": sizes.split("..")[1]}},
                {"plugin": "scan", "params": {"type": ["f32", "u32"]}},
                {"plugin": "dot_prod"}, {"plugin": "transmission"}, watched]
        defaults = {"device": device["label"], "sizes": sizes, "iterations": 20}
        (folder / "c.yaml").write_text(json.dumps({"defaults": defaults, "jobs": jobs}))

    def run(self, extra_percent: float, *options: str) -> Json:
        (self.folder / "extra.h").write_text(f"#define EXTRA_PERCENT {round(extra_percent)}\n")
        self.count += 1
        night: Json = run_json([self.runner, str(self.folder / "c.yaml"), "--json", "--no-peak",
                                "--out", str(self.folder / str(self.count)), *options])
        if night["counts"]["passed"] != len(night["results"]):
            raise SystemExit(f"not every case passed: {night['counts']}")
        return night

    def compare(self, old: list[Json], new: Json) -> Json:
        folders = [night["folder"] for night in (*old, new)]
        comparison: Json = run_json([self.runner, "compare", "--json", *folders])
        return comparison

    def work_for(self, percent: float) -> float:
        """The extra work that costs this much time, since launches and memory take some too."""
        def fastest_ns(extra: float) -> float:
            return watched_ns(self.run(extra, "--filter", WATCHED), "min_ns")

        cost = statistics.median(fastest_ns(percent) / fastest_ns(0) for _ in range(9)) - 1
        return percent * min(2, percent / max(100 * cost, 1))

    def judged(self, history: list[Json], extra: float) -> tuple[Json, dict[str, Json]]:
        """A night, and its comparison by each way of judging."""
        night = self.run(extra, *(f"--baseline={old['folder']}" for old in history))
        # Only the first attempts stay, as after a plain run.
        lines = Path(night["folder"]) / "results.jsonl"
        first = lines.read_text().splitlines(True)[:len(night["results"])]
        lines.write_text("".join(first))
        night["results"] = list(map(json.loads, first))
        return night, {
            "`compare`, 1 earlier run": self.compare(history[-1:], night),
            f"`compare`, {HISTORY} earlier runs": self.compare(history, night),
            f"`--baseline`, {HISTORY} earlier runs": night["comparison"],
        }


def watched_ns(night: Json, statistic: str = "median_ns") -> float:
    record = next(record for record in night["results"] if record["id"].startswith(WATCHED))
    return float(record["phases"]["kernel"][statistic])


def slower(comparison: Json) -> set[tuple[str, str]]:
    return {(each["id"], each["phase"]) for each in comparison["phases"]
            if each["verdict"] == "slower"}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--nights", type=int, default=10)
    parser.add_argument("--percent", type=float, help="the slowdown (10 on a GPU, or else 30)")
    options = parser.parse_args()
    device = chosen_device(options)

    alarms: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        nights = Nights(options.runner, device, Path(scratch))
        extra = nights.work_for(options.percent or (10 if device["type"] == "gpu" else 30))
        history = [nights.run(0) for _ in range(HISTORY)]
        for _ in range(options.nights):
            slowed, comparisons = nights.judged(history[-HISTORY:], extra)
            for way, comparison in comparisons.items():
                caught[way] += any(case.startswith(WATCHED) and phase == "kernel"
                                   for case, phase in slower(comparison))
            unchanged, comparisons = nights.judged(history[-HISTORY:], 0)
            for way, comparison in comparisons.items():
                alarms[way] += len({case for case, _ in slower(comparison)})
            history.append(unchanged)
            ratios.append(watched_ns(slowed) / watched_ns(unchanged))

    print(f"{extra:.0f}% more hashes made the kernel {statistics.median(ratios) - 1:.0%} slower\n")
    print_row("Judged by", "Unchanged cases called slower", "Slowdowns caught")
    print("|---|--:|--:|")
    for way in caught:
        print_row(way, f"{alarms[way]} of {options.nights * len(history[0]['results'])}",
                  f"{caught[way]} of {options.nights}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Repeats one matrix of 50 cases, and counts false alarms and real slowdowns that are caught."""

import json
import shutil
import statistics
import tempfile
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
        def time_with(extra: float) -> float:
            return watched_ns(self.run(extra, "--filter", WATCHED))

        cost = statistics.median(time_with(percent) / time_with(0) for _ in range(7)) - 1
        return percent * min(2, percent / max(100 * cost, 1))


def watched_ns(night: Json) -> float:
    record = next(record for record in night["results"] if record["id"].startswith(WATCHED))
    return float(record["phases"]["kernel"]["median_ns"])


def slower(comparison: Json) -> set[tuple[str, str]]:
    return {(each["id"], each["phase"]) for each in comparison["phases"]
            if each["verdict"] == "slower"}


def judged_nights(nights: Nights, history: list[Json], extra: float,
                  count: int) -> dict[str, list[Json]]:
    """By way of judging. `compare` is given only the first attempts, which a plain run has too."""
    verdicts: dict[str, list[Json]] = {}
    baselines = [word for night in history for word in ("--baseline", night["folder"])]
    for _ in range(count):
        night = nights.run(extra, *baselines)
        lines = Path(night["folder"]) / "results.jsonl"
        lines.write_text("".join(lines.read_text().splitlines(True)[:len(night["results"])]))
        for way, comparison in {
            "`compare`, 1 earlier run": nights.compare(history[-1:], night),
            f"`compare`, {HISTORY} earlier runs": nights.compare(history, night),
            f"`--baseline`, {HISTORY} earlier runs": night["comparison"],
        }.items():
            verdicts.setdefault(way, []).append(comparison)
    return verdicts


def is_watched(case: str, phase: str) -> bool:
    return case.startswith(WATCHED) and phase == "kernel"


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--nights", type=int, default=10)
    parser.add_argument("--percent", type=float, help="the slowdown (10 on a GPU, or else 30)")
    options = parser.parse_args()
    device = chosen_device(options)

    with tempfile.TemporaryDirectory() as scratch:
        nights = Nights(options.runner, device, Path(scratch))
        extra = nights.work_for(options.percent or (10 if device["type"] == "gpu" else 30))
        history = [nights.run(0) for _ in range(HISTORY)]
        unchanged = judged_nights(nights, history, 0, options.nights)
        slowed = judged_nights(nights, history, extra, options.nights)

    ratios = [each["ratio"] for night in list(slowed.values())[1] for each in night["phases"]
              if is_watched(each["id"], each["phase"])]
    print(f"{extra:.0f}% more hashes made the kernel {statistics.median(ratios) - 1:.0%} slower\n")
    print_row("Judged by", "Unchanged cases called slower", "Slowdowns caught")
    print("|---|--:|--:|")
    for way, comparisons in unchanged.items():
        alarms = sum(len({case for case, _ in slower(night)}) for night in comparisons)
        caught = sum(any(is_watched(*each) for each in slower(night)) for night in slowed[way])
        print_row(way, f"{alarms} of {options.nights * len(history[0]['results'])}",
                  f"{caught} of {options.nights}")


if __name__ == "__main__":
    main()

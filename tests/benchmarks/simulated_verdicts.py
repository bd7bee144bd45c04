"""The parts of false_alarms.py that judge seeded, made-up results."""

import json
import math
import random
import tempfile
from argparse import Namespace
from datetime import date, timedelta
from pathlib import Path

from harness import Json, cost_of, run_case, run_json

CASES = 500


def write_run(parent: Path, night: int, factors: list[float], like: Json | None = None) -> str:
    """Records hold only a kernel's times, or all else that `like` has too."""
    folder = parent / str(date(2025, 1, 1) + timedelta(night))
    folder.mkdir(parents=True, exist_ok=True)
    info = {"format": 1, "started": f"{folder.name}T02:00:00Z", "cases": len(factors)}
    (folder / "run.json").write_text(json.dumps(info))
    with (folder / "results.jsonl").open("w") as lines:
        for case, factor in enumerate(factors):
            time = round(1e6 * (1 + case / 100) * factor)
            phase = {"clock": "device", "median_ns": time, "samples_ns": [time] * 5}
            record = like or {"format": 1, "status": "passed", "phases": {"kernel": phase},
                              "device": {"label": "gpu0", "type": "gpu"}}
            record["id"] = f"made/{case}/source/gpu0"
            for each in record["phases"].values():
                each["median_ns"] = time
            lines.write(json.dumps(record, separators=(",", ":")) + "\n")
    return str(folder)


def noise(chance: random.Random, cases: int, own: float, shared: float) -> list[float]:
    night = chance.gauss(0, shared)
    return [math.exp(night + chance.gauss(0, own)) for _ in range(cases)]


def history(options: Namespace) -> None:
    """Each case has 3% noise, each night 3% as a whole, and one value in 100 is odd."""
    chance = random.Random(14)

    def factors() -> list[float]:
        return [factor * (chance.choice([0.7, 1.15, 1.3, 2, 5]) if chance.random() < 0.01 else 1)
                for factor in noise(chance, CASES, 0.03, 0.03)]

    with tempfile.TemporaryDirectory() as scratch:
        judge = [options.runner, "history", scratch]
        red = 0
        for night in range(100):
            write_run(Path(scratch), night, factors())
            red += not run_json([*judge, "--json"])["ok"]
        print(f"history: {red} red nights of 100, judged in {cost_of(judge, None).seconds:.1f} s")

        dated = 0
        for _ in range(10):
            slowed = chance.sample(range(CASES), 50)
            first, *_later = [write_run(Path(scratch), night,
                                        [factor * (1.15 if case in slowed else 1)
                                         for case, factor in enumerate(factors())])
                              for night in (100, 101, 102)]
            steps = {(step["id"], step["run"]) for step in run_json([*judge, "--json"])["steps"]}
            dated += sum((f"made/{case}/source/gpu0", Path(first).name) in steps for case in slowed)
        print(f"history: {dated} of 500 steps of 15% found in three nights, and dated to the first")

        real = run_case(options, {"plugin": "scan", "size": 2**20, "iterations": 30})
        for night in range(365):
            write_run(Path(scratch), night, factors(), real)
        cost = cost_of(judge, None)
        print(f"history: a year of {CASES} cases in {cost.seconds:.1f} s, {cost.own_mib:.0f} MiB")


def intervals(options: Namespace) -> None:
    chance = random.Random(15)
    for cases, earlier, own, shared, usual in [
            (1, 2, 0.05, 0, 1000), (1, 10, 0.05, 0, 500), (4, 3, 0.02, 0, 300),
            (50, 2, 0.03, 0, 200), (50, 2, 0.01, 0.03, 200), (50, 10, 0.01, 0.03, 200),
            (50, 10, 0.03, 0, 100), (10_000, 2, 0.01, 0, 3)]:
        runs = max(1, round(usual * options.share))
        held = alarms = 0
        with tempfile.TemporaryDirectory() as scratch:
            for _ in range(runs):
                folders = [write_run(Path(scratch), night, noise(chance, cases, own, shared))
                           for night in range(earlier + 1)]
                phases = run_json([options.runner, "compare", "--json", *folders])["phases"]
                held += sum(phase["interval"][0] <= 1 <= phase["interval"][1] for phase in phases)
                alarms += any(phase["verdict"] in ("slower", "faster") for phase in phases)
        print(f"{cases} cases, {earlier} earlier runs, noise {own:.0%} and {shared:.0%} as a "
              f"whole: intervals hold {held / runs / cases:.1%}; a false verdict in {alarms} of "
              f"{runs} runs", flush=True)

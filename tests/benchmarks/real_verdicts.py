"""The parts of false_alarms.py that run on a device."""

import json
import shutil
import statistics
import tempfile
import time
from argparse import Namespace
from collections import Counter
from pathlib import Path

from harness import HERE, Json, chosen_device, run_json

ROUNDS = 2000
EARLIER = 10


def trials(options: Namespace, usual: int) -> int:
    return max(1, round(usual * float(options.share)))


def churn_job(folder: Path, sizes: list[int], **rounds: int) -> Json:
    """Each keyword becomes a file NAME.cl with that many rounds."""
    for name, count in rounds.items():
        text = f"#define ROUNDS {count}\n{(HERE / 'churn.cl').read_text()}"
        (folder / f"{name}.cl").write_text(text)
    return {"name": "churn", "sizes": sizes, "kernel": [f"{name}.cl" for name in rounds],
            "workload": {
                "source": f"{next(iter(rounds))}.cl",
                "buffers": {"in": {"type": "uint", "count": "size * 256", "init": "random"},
                            "out": {"type": "uint", "count": "size * 256", "expect": "in[i]"}},
                "steps": [{"launch": "churn", "args": ["in", "out", 1, 0],
                           "global": "size * 256", "local": 256}]}}


def run_jobs(options: Namespace, folder: Path, jobs: list[Json], *more: str) -> Json:
    (folder / "c.yaml").write_text(json.dumps({"jobs": jobs}))
    run: Json = run_json([options.runner, str(folder / "c.yaml"), "--json", "--no-peak",
                          "--device", options.device, *more])
    if run["counts"]["passed"] != len(run["results"]):
        raise SystemExit(f"not every case passed: {run['counts']}")
    return run


def print_verdicts(options: Namespace, folder: Path, title: str, jobs: list[Json],
                   gpu_threshold: str = "0.2") -> None:
    threshold = gpu_threshold if options.on_gpu else "1"
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as out:
        run = run_jobs(options, folder, jobs, "--versus-threshold", threshold, "--out", out)
    sides = [record["versus"]["phases"] for record in run["results"] if "versus" in record]
    kernels = [phases["kernel"] for phases in sides]
    others = sum(ratio["verdict"] in ("slower", "faster")
                 for phases in sides for name, ratio in phases.items() if name != "kernel")
    print(f"{title}: {dict(Counter(ratio['verdict'] for ratio in kernels))}; median ratio "
          f"{statistics.median(ratio['ratio'] for ratio in kernels):.4f}; "
          f"{sum(ratio['low'] <= 1 <= ratio['high'] for ratio in kernels)} intervals hold 1; "
          f"{others} verdicts on other phases; "
          f"{(time.perf_counter() - start) / len(sides):.1f} s a case", flush=True)


def versus(options: Namespace) -> None:
    options.on_gpu = chosen_device(options)["type"] == "gpu"
    groups, elements, percent = (4224, 2**25, 0.5) if options.on_gpu else (2, 2**21, 3)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sizes = [groups + i for i in range(trials(options, 50))]
        jobs: list[Json] = [
            {**churn_job(folder, sizes, old=ROUNDS, copy=ROUNDS), "versus": "kernel"}]
        jobs += [{"plugin": plugin, "build_options": ["", "-DCOPY"], "versus": "build_options",
                  "sizes": [elements + 4096 * i for i in range(trials(options, 25))]}
                 for plugin in ("scan", "dot_prod")]
        print_verdicts(options, folder, "versus, unchanged", jobs)
        if options.on_gpu:
            print_verdicts(options, folder, "versus, unchanged, at the default 1%", jobs, "1")
        slowed = churn_job(folder, sizes[:20], old=ROUNDS, new=round(ROUNDS * (1 + percent / 100)))
        print_verdicts(options, folder, f"versus, {percent}% more work",
                       [{**slowed, "versus": "kernel"}])


def builds(options: Namespace) -> None:
    options.on_gpu = chosen_device(options)["type"] == "gpu"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("old", "new"):
            shutil.copytree(Path(options.fixtures) / "accumulate", folder / name)
        for extra, usual in ((0, 30), (10, 10)):
            job = {"plugin": ["old/accumulate_0.so", f"new/accumulate_{extra}.so"],
                   "sizes": [2**21 + 256 * i for i in range(trials(options, usual))],
                   "params": {"launches": 10}, "versus": "plugin"}
            print_verdicts(options, folder, f"two builds, {extra}% more launches", [job])


def nightly_jobs(folder: Path, on_gpu: bool, rounds: int) -> list[Json]:
    """50 cases, of which the ten of `churn` take that many rounds."""
    groups, elements = (4224, 2**25) if on_gpu else (8, 2**20)
    jobs: list[Json] = [
        {"plugin": "merklize", "size": elements // 16,
         "params": {"variant": ["auto", "per_level"]}},
        {"plugin": "scan", "size": elements, "params": {"type": "u32"}},
        {**churn_job(folder, [groups + i for i in range(37)], steady=ROUNDS), "name": "steady"},
        churn_job(folder, [groups + i for i in range(10)], new=rounds)]
    return [{**job, "iterations": 20} for job in jobs]


def nights(options: Namespace) -> None:
    """Every fifth night is run again with ten cases slowed, and that run leaves the history."""
    on_gpu = chosen_device(options)["type"] == "gpu"
    percent, threshold = (3, "2") if on_gpu else (30, "5")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def night(rounds: int) -> set[str]:
            start = time.perf_counter()
            run = run_jobs(options, folder, nightly_jobs(folder, on_gpu, rounds),
                           "--history", str(folder / "history"), "--threshold", threshold)
            print(f"a night of {time.perf_counter() - start:.0f} s, with "
                  f"{sum(record['attempt'] - 1 for record in run['results'])} retests")
            if rounds != ROUNDS:
                shutil.rmtree(run["folder"])
            phases = run.get("comparison", {}).get("phases", [])
            return {f"{found['id']} {found['phase']}" for found in run["history"]["troubles"] +
                    [phase for phase in phases if phase["verdict"] == "slower"]}

        for number in range(EARLIER):
            run_jobs(options, folder, nightly_jobs(folder, on_gpu, ROUNDS),
                     "--out", str(folder / "history" / str(number)))
        alarms: list[str] = []
        caught = 0
        for count in range(1, trials(options, 10) + 1):
            alarms += night(ROUNDS)
            if count % 5 == 0:
                caught += sum(found.startswith("churn/") and found.endswith(" kernel")
                              for found in night(ROUNDS * (100 + percent) // 100))
            print(f"--history: {len(alarms)} of {50 * count} unchanged cases called slower "
                  f"{alarms}; {caught} of {count // 5 * 10} slowed by {percent}% caught",
                  flush=True)

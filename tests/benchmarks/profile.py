#!/usr/bin/env python3
"""What `runner profile` adds to a program's time, beside the bare program and any cliloader."""

import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness import option_parser

OPENCV = """
import cv2, numpy, sys, time
pixels = numpy.random.default_rng(1).integers(0, 256, (1080, 1920, 3), dtype=numpy.uint8)
def frame():
    grey = cv2.cvtColor(cv2.UMat(pixels), cv2.COLOR_BGR2GRAY)
    soft = cv2.bilateralFilter(cv2.GaussianBlur(grey, (5, 5), 1.2), 9, 30, 3)
    cv2.Sobel(cv2.equalizeHist(soft), cv2.CV_32F, 1, 0).get()
frame()
assert cv2.ocl.useOpenCL()
start = time.perf_counter()
frames = 0
while time.perf_counter() < start + 1:
    frame()
    frames += 1
print((time.perf_counter() - start) / frames * 1e6, "us a frame", file=sys.stderr)
"""

FFMPEG = ("ffmpeg -nostdin -benchmark -init_hw_device opencl=cl:0.0 -filter_hw_device cl -f lavfi "
          "-i testsrc2=s={} -frames {} -f md5 -vf "
          "format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl=3,hwdownload,format=yuv420p -")

Timer = Callable[[list[str], str], float]


def printed_time(command: list[str], folder: str) -> float:
    """The microseconds that the program itself reports."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    if by_ffmpeg := re.search(r"rtime=([\d.]+)s", done.stderr):
        return float(by_ffmpeg[1]) * 1e6
    return float(re.findall(r"^([\d.e+]+) us a ", done.stderr, re.MULTILINE)[0])


def whole_time(command: list[str], folder: str) -> float:
    """With the runner's own start and its storing of the results."""
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return (time.perf_counter() - start) * 1e6


def compare(title: str, command: list[str], timer: Timer, tools: dict[str, list[str]],
            rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "headers").mkdir()
        Path(folder, "headers/step.h").write_text("#define STEP 1\n")
        times: dict[str, list[float]] = {}
        for name, start in tools.items():
            try:
                timer(start + command, folder)
                times[name] = []
            except (OSError, subprocess.CalledProcessError):
                print(f"{title:<26}{name} does not run here")
        if "bare" not in times:
            return
        for _ in range(rounds):
            for name, own in times.items():
                own.append(timer(tools[name] + command, folder))
    bare = statistics.median(times.pop("bare"))
    others = [f"{name} {statistics.median(own) - bare:+.1f} us "
              f"({statistics.median(own) / bare:.3f}x)" for name, own in times.items()]
    print(f"{title:<26}bare {bare:.1f} us; {'; '.join(others)}", flush=True)


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--loops", type=int, nargs="+", default=[1, 10, 100],
                        help="in the kernel of a stream of launches")
    parser.add_argument("--frames", type=int, default=20, help="of ffmpeg's smaller size")
    parser.add_argument("--python", default="/usr/bin/python3", help="one that has OpenCV")
    options = parser.parse_args()
    tools = {"bare": [], "profile": [options.runner, "profile", "--"]}
    if shutil.which("cliloader"):
        tools["cliloader"] = ["cliloader", "--quiet", "--device-timing"]
    for loops in options.loops:
        command = [f"{options.fixtures}/habits", "none", "2000", str(loops)]
        compare(f"a launch of {loops} loops", command, printed_time, tools, options.rounds)
    opencv = ["env", "OPENCV_OPENCL_DEVICE=::0", options.python, "-c", OPENCV]
    compare("a frame of OpenCV", opencv, printed_time, tools, options.rounds)
    for size, frames in (("640x360", options.frames), ("1920x1080", options.frames // 4)):
        ffmpeg = FFMPEG.format(size, frames).split()
        compare(f"ffmpeg at {size}", ffmpeg, printed_time, tools, options.rounds)
    one_frame = FFMPEG.format("640x360", 1).split()
    compare("one frame, start to end", one_frame, whole_time, tools, options.rounds)


if __name__ == "__main__":
    main()

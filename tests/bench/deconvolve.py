"""Times `faltung deconvolve` on the CPU against scikit-image: python tests/bench/deconvolve.py build/faltung

scikit-image's times are of the call alone. Faltung's are given whole, and less those of `faltung convert`,
which has the same start and the same files.
"""

import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from skimage import restoration

CASES = [((2048, 2048), (15, 15)), ((64, 192, 192), (15, 9, 9)), ((4_000_000,), (101,))]
ITERATIONS = 10
REPEATS = 3


def processor_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def best_of(work):
    """The least time on the wall and on all processors together."""
    times = []
    for _ in range(REPEATS):
        wall, processor = time.perf_counter(), processor_seconds()
        work()
        times.append((time.perf_counter() - wall, processor_seconds() - processor))
    return np.min(times, axis=0)


def compare(program, folder, shape, kernel):
    random = np.random.default_rng(0)
    x, h = random.random(shape, np.float32), random.random(kernel, np.float32)
    h /= h.sum()
    np.save(folder / "x.npy", x)
    np.save(folder / "h.npy", h)
    command = [program, "convert", "x.npy", "-o", "y.npy"]
    overhead = best_of(partial(subprocess.run, command, cwd=folder, check=True))
    wiener = partial(restoration.wiener, x, h, 0.01, clip=False)
    lucy = partial(restoration.richardson_lucy, x, h, ITERATIONS, clip=False)
    for method, boundary, peer in [
        ("wiener", "wrap", wiener),
        (f"rl --iterations {ITERATIONS}", "zero", lucy),
    ]:
        theirs = best_of(peer)
        for border in (boundary, "open"):
            flags = f"--method {method} --boundary {border}"
            command = [
                program,
                "deconvolve",
                "x.npy",
                "h.npy",
                "-o",
                "y.npy",
                "--backend",
                "cpu",
                *flags.split(),
            ]
            ours = best_of(partial(subprocess.run, command, cwd=folder, check=True))
            wall, processor = theirs / (ours - overhead)
            print(
                f"{shape!s:16} {flags:44} {ours[0]:5.2f} s, net {ours[0] - overhead[0]:5.2f} s, "
                f"against {theirs[0]:6.2f} s: "
                f"{wall:4.1f} times as fast, {processor:4.1f} in processor time",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            compare(Path(sys.argv[1]).resolve(), Path(scratch), *case)

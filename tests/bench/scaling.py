"""How the commands' time and memory grow with ten times the samples. What an empty job takes is left out."""

import math
import tempfile
from pathlib import Path

import numpy as np
from cases import print_header, print_row, rounded
from command import run

PICTURES = ((16, 16), (2000, 2100), (6300, 6720))
CURVES = ((256,), (4_200_000,), (42_000_000,))
VOLUMES = ((8, 8, 8), (140, 150, 200), (300, 350, 400))
BLUR = "convolve {} gaussian:sigma=3"
JOBS = [
    (BLUR, CURVES),
    (BLUR, PICTURES),
    (BLUR, VOLUMES),
    (BLUR + " --algorithm whole", PICTURES),
    (BLUR + " --nan interpolate", PICTURES),
    ("deconvolve {} gaussian:sigma=3 --method wiener", PICTURES),
    ("deconvolve {} gaussian:sigma=3 --method rl --iterations 5", PICTURES),
    ("spectrum {}", PICTURES),
]


def measure(program, job, shape, folder):
    signal = np.random.default_rng(0).random(shape, np.float32)
    if "--nan" in job:
        signal.flat[::101] = np.nan
    np.save(folder / "x.npy", signal)
    command = [program, *job.format(folder / "x.npy").split(), "-o", folder / "y.npy", "--backend", "cpu"]
    return np.min([run(command) for _ in range(3)], axis=0)


def main(build, _cases):
    print_header("Job", "Axes", "Time", "Grows", "Memory over the input", "Grows")
    for job, shapes in JOBS:
        with tempfile.TemporaryDirectory() as folder:
            empty, small, large = (measure(build / "faltung", job, s, Path(folder)) for s in shapes)
        time, memory = (large - empty) / (small - empty)
        share = (large - empty)[1] / 4 / math.prod(shapes[-1])
        name = job.replace(" {}", "").replace(" gaussian:sigma=3", "")
        print_row(
            f"`{name}`", len(shapes[0]), rounded(large[0]), f"{time:.1f}×", f"{share:.1f}×", f"{memory:.1f}×"
        )
    samples = math.prod(PICTURES[1])
    print(f"\nn log n grows {10 * math.log(10 * samples) / math.log(samples):.1f}×.")

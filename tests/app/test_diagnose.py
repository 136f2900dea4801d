"""`faltung diagnose`, on mistakes that NumPy and SciPy make."""

import json

import numpy as np
import pytest
from numpy import fft
from scipy import signal

random = np.random.default_rng(3)
LINE = random.normal(size=50)
IMAGE = random.normal(size=(12, 20))
VOLUME = random.normal(size=(4, 6, 10))
TAPS = random.normal(size=(5, 4))
HALF = fft.rfft2(IMAGE)
WHOLE = fft.fft2(IMAGE)
FULL = signal.convolve(IMAGE, TAPS)
SAME = signal.convolve(IMAGE, TAPS, "same")
PLATEAU = np.clip(signal.convolve(random.normal(size=(60, 90)), np.ones((9, 9)), "same"), -4, 4)
SQUARES = fft.fft2(np.arange(12.0).reshape(3, 4) ** 2)


@pytest.fixture
def diagnose(faltung, tmp_path):
    def run(*arrays, flags=(), status=1):
        names = [f"{number}.npy" for number in range(len(arrays))]
        for name, array in zip(names, arrays):
            array = np.asarray(array)
            np.save(tmp_path / name, array.astype("c8" if np.iscomplexobj(array) else "f4"))
        return json.loads(faltung("diagnose", *names, *flags, "--json", status=status).stdout)["findings"]

    return run


def pitched(array, pitch, fill=np.nan):
    rows = np.full((*array.shape[:-1], pitch), fill, array.dtype)
    rows[..., : array.shape[-1]] = array
    return rows


def read_densely(array, shape):
    return array.ravel()[: np.prod(shape)].reshape(shape)


def mirrored(whole, rows, conjugate):
    result = whole.copy()
    for j in range(whole.shape[1] // 2 + 1, whole.shape[1]):
        column = whole[rows, whole.shape[1] - j]
        result[:, j] = column.conj() if conjugate else column
    return result


def circular(x, h, shape):
    return fft.irfft2(fft.rfft2(x, shape) * fft.rfft2(h, shape), shape)


def changed(array, index, value):
    result = array.copy()
    result.ravel()[index] = value
    return result


SYMPTOMS = {
    "round trip": ([20, 28, 36, 60], [5, 7, 9, 15], "missing-scale", "times 4,"),
    "scale of a volume": (VOLUME * 240, VOLUME, "missing-scale", "4×6×10"),
    "scale of a batch": (IMAGE * 20, IMAGE, "missing-scale", "times 20,"),
    "padded scale": (SAME * 512, SAME, "missing-scale", "512"),
    "divided twice": (IMAGE / 240, IMAGE, "missing-scale", "1/N"),
    "scale of a half spectrum": (HALF / 240, HALF, "missing-scale", "12×20"),
    "matlab": ([15, 5, -9, 7, 6, 7, -1], [0, 15, 5, -9, 7, 6, 7], "kernel-origin", "by -1"),
    "roll": (np.roll(IMAGE, (2, -7), (0, 1)), IMAGE, "kernel-origin", "(2, -7)"),
    "roll of a clipped picture": (np.roll(PLATEAU, (13, 31), (0, 1)), PLATEAU, "kernel-origin", "(13, 31)"),
    "fftshift": (fft.fftshift(WHOLE), WHOLE, "kernel-origin", "(6, 10)"),
    "corner crop": (FULL[:12, :20], SAME, "kernel-origin", "(2, 1)"),
    "no crop": (FULL, SAME, "kernel-origin", "(2, 1)"),
    "phase ramp": (fft.rfft2(np.roll(IMAGE, (1, 3), (0, 1))), HALF, "kernel-origin", "(1, 3)"),
    "flip": (IMAGE[::-1, ::-1], IMAGE, "correlation", "flipped"),
    "flip of one axis": (VOLUME[:, ::-1], VOLUME, "correlation", "axis 1"),
    "forward twice": (fft.fft(fft.fft(LINE)).real, LINE, "correlation missing-scale", "about index 0"),
    "conjugate": (WHOLE.conj(), WHOLE, "correlation", "conjugate"),
    "transpose": (IMAGE.T, IMAGE, "column-major", "transposed"),
    "square transpose": (IMAGE[:, :12].T, IMAGE[:, :12], "column-major", "transposed"),
    "fortran read": (IMAGE.ravel().reshape(12, 20, order="F"), IMAGE, "column-major", "read column"),
    "reshaped": (IMAGE.reshape(20, 12), IMAGE, "swapped-dimensions", "20×12"),
    "padded dump": (pitched(IMAGE, 22), IMAGE, "row-pitch", "pitch of 22"),
    "padded rows": (
        read_densely(pitched(IMAGE * 240, 22, 1e30), (12, 20)),
        IMAGE,
        "row-pitch missing-scale",
        "22",
    ),
    "wide pitch": (read_densely(pitched(IMAGE, 64, 7), (12, 20)), IMAGE, "row-pitch", "pitch of 64"),
    "case c": (
        read_densely(pitched(fft.rfft2(VOLUME[..., :4]), 4), (4, 6, 3)),
        fft.rfft2(VOLUME[..., :4]),
        "row-pitch",
        "pitch of 4",
    ),
    "read too wide": (np.resize(IMAGE, (12, 22))[:, :20], IMAGE, "row-pitch", "pitch of 22"),
    "case b": (changed(IMAGE, np.arange(240) % 22 >= 20, 0.5), IMAGE, "missing-padding", "20 values"),
    "lost bins": (changed(HALF, slice(120, None), 0), HALF, "buffer-too-small", "last 12"),
    "wrap": ([8, 7, 6, 9, 8, 7], [1, 3, 6, 9, 7, 4], "wrap-around", "size 4"),
    "short wrap": ([8, 7, 6, 9], [1, 3, 6, 9, 7, 4], "wrap-around", "size 4"),
    "wrap in 2D": (circular(IMAGE, TAPS, (12, 20)) * 240, FULL, "wrap-around missing-scale", "12×20"),
    "case e": (mirrored(SQUARES, slice(None), False), SQUARES, "wrong-mirror", "X[i][4 - j]"),
    "rows kept": (mirrored(WHOLE, slice(None), True), WHOLE, "wrong-mirror", "conj(X[i][20 - j])"),
    "no conjugate": (mirrored(WHOLE, -np.arange(12), False), HALF, "wrong-mirror", "% 12]"),
    "unfilled": (pitched(HALF, 20, 0), WHOLE, "wrong-mirror", "never filled"),
    "short loop": (
        changed(IMAGE * 240, slice(132), IMAGE.ravel()[:132]),
        IMAGE,
        "partial-product",
        "first 132",
    ),
    "odd factor": (IMAGE * 3.7, IMAGE, "unexplained", "times 3.7"),
    "whole factor": (IMAGE * 3, IMAGE, "unexplained", "times 3"),
    "noise": (IMAGE + 1e-3 * random.normal(size=IMAGE.shape), IMAGE, "unexplained", "differ"),
    "one value": (changed(IMAGE, 47, 9), IMAGE, "unexplained", "1 of 240"),
    "shuffled rows": (random.permutation(IMAGE), IMAGE, "unexplained", "differ"),
    "all NaN": (IMAGE * np.nan, IMAGE, "unexplained", "NaN"),
    "other border": (signal.convolve2d(IMAGE, TAPS, "same", "symm"), SAME, "unexplained", "edge"),
}


@pytest.mark.parametrize("name", SYMPTOMS)
def test_symptom(diagnose, name):
    got, expected, kinds, words = SYMPTOMS[name]
    findings = diagnose(got, expected)
    assert [finding["kind"] for finding in findings] == kinds.split()
    assert words in findings[0]["message"]


def short_product(bins):
    product = fft.rfft2(IMAGE, (16, 32))
    product.ravel()[:bins] *= fft.rfft2(TAPS, (16, 32)).ravel()[:bins]
    return fft.irfft2(product)[:16, :23]


def unpadded_in_place(x, h):
    taken = [np.append(array, np.zeros(24)).reshape(12, 22)[:, :20] for array in (x, h)]
    return read_densely(pitched(circular(*taken, (12, 20)), 22), (12, 20))


IMPULSE = changed(np.zeros((4, 5)), 6, 1)
ROW = changed(np.zeros((4, 5)), slice(5), [0.5, 0.1, 0, 0, 0.2])
OTHER = random.normal(size=(12, 20))

PLANS = {
    "case d": (
        circular(IMPULSE.reshape(5, 4), ROW.reshape(5, 4), (5, 4)).reshape(4, 5),
        IMPULSE,
        ROW,
        "swapped-dimensions",
    ),
    "swapped and unscaled": (
        240 * circular(IMAGE.reshape(20, 12), OTHER.reshape(20, 12), (20, 12)).ravel(),
        IMAGE,
        OTHER,
        "swapped-dimensions missing-scale",
    ),
    "rows alone": (fft.irfft(fft.rfft(IMAGE) * fft.rfft(OTHER)), IMAGE, OTHER, "wrong-rank"),
    "dense in place": (unpadded_in_place(IMAGE, OTHER), IMAGE, OTHER, "missing-padding"),
    "correlation": ([0.5, 2, 3.5, 5, 4, 0], [1, 2, 3, 4], [0, 1, 0.5], "correlation"),
    "correlation in 2D": (signal.correlate(IMAGE, TAPS, "same"), IMAGE, TAPS, "correlation"),
    "wrap": ([8, 7, 6, 9, 8, 7], [1, 2, 3, 4], [1, 1, 1], "wrap-around"),
    "no padding": (np.roll(circular(IMAGE, TAPS, (12, 20)), (-2, -1), (0, 1)), IMAGE, TAPS, "wrap-around"),
    "no padding or centring": (circular(IMAGE, TAPS, (12, 20)), IMAGE, TAPS, "wrap-around kernel-origin"),
    "little padding": (
        np.roll(circular(IMAGE, TAPS, (13, 21)), (-2, -1), (0, 1))[:12, :20],
        IMAGE,
        TAPS,
        "wrap-around",
    ),
    "matlab": ([15, 5, -9, 7, 6, 7, -1], [-1, 2, 3, -2, 0, 1, 2], [2, 4, -1, 1], "kernel-origin"),
    "short product": (short_product(256), IMAGE, TAPS, "partial-product"),
    "unrelated": (OTHER, IMAGE, TAPS, "unexplained"),
}


@pytest.mark.parametrize("name", PLANS)
def test_wrong_plan(diagnose, name):
    *arrays, kinds = PLANS[name]
    assert [
        finding["kind"] for finding in diagnose(*arrays) if finding["severity"] == "error"
    ] == kinds.split()


def test_wrong_plan_of_a_spectrum(diagnose):
    (finding,) = diagnose(fft.rfft2(IMAGE.reshape(20, 12)), IMAGE, flags=["--spectrum"])
    assert finding["kind"] == "swapped-dimensions"


def test_right_arrays_have_no_findings(diagnose):
    assert diagnose(fft.irfft2(HALF.astype("c8")), IMAGE, status=0) == []
    assert diagnose(HALF, WHOLE, status=0) == []
    assert diagnose(WHOLE, IMAGE, flags=["--spectrum"], status=0) == []
    for right in (SAME, FULL, signal.convolve(IMAGE, TAPS, "valid")):
        assert diagnose(right, IMAGE, TAPS, status=0) == []
    assert diagnose(circular(IMPULSE, ROW, (4, 5)), IMPULSE, ROW, status=0) == []
    assert diagnose(signal.correlate(IMAGE, TAPS, "same"), IMAGE, TAPS, flags=["--correlate"], status=0) == []


def test_raw_dumps(faltung, tmp_path):
    np.save(tmp_path / "right.npy", HALF)
    (tmp_path / "got.bin").write_bytes(b"12345678" + HALF.conj().astype("c8").tobytes())
    flags = ["--raw-type", "c64", "--raw-shape", "12,11", "--raw-offset", 8]
    assert "conjugates" in faltung("diagnose", "got.bin", "right.npy", *flags, status=1).stdout
    assert "equal" in faltung("diagnose", "got.bin", "got.bin", *flags).stdout
    assert "--raw" in faltung("diagnose", "got.bin", "right.npy", status=2).stderr

    HALF.tofile(tmp_path / "doubles.bin")
    done = faltung("diagnose", "doubles.bin", "right.npy", "--raw-type", "c64", status=1)
    assert "precision-mismatch" in done.stdout

"""Bad files are refused by name, and no failure costs the user a file."""

import resource
import signal

import numpy as np
import pytest
from astropy.io import fits

pytestmark = pytest.mark.usefixtures("here")

PICTURES = ["npy", "png", "jpg", "bmp", "tif", "fits"]
SOUNDS = ["wav", "flac", "aiff"]


def convert_noise(faltung, random, ending, **options):
    np.save(
        "noise.npy", random.uniform(-1, 1, 40000) if ending in SOUNDS else random.integers(0, 256, (200, 200))
    )
    return faltung("convert", "noise.npy", "-o", f"a.{ending}", "--rate", 8000, **options)


@pytest.mark.parametrize("ending", PICTURES + SOUNDS)
def test_truncated_files(faltung, here, random, ending):
    convert_noise(faltung, random, ending)
    path = here / f"a.{ending}"
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    message = faltung("convert", path.name, "-o", "b.npy", status=2).stderr
    assert path.name in message
    assert "truncated" in message


def test_headers_that_promise_terabytes(faltung, here):
    with open("a.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        )
    header = fits.Header({"SIMPLE": True, "BITPIX": -32, "NAXIS": 2, "NAXIS1": 10**6, "NAXIS2": 10**6})
    (here / "a.fits").write_bytes(header.tostring().encode() + bytes(2880))
    for name in "a.npy", "a.fits":
        assert "truncated" in faltung("convert", name, "-o", "b.npy", status=2).stderr


@pytest.mark.parametrize("ending", [*PICTURES, *SOUNDS, "csv", "raw"])
@pytest.mark.parametrize("share", [0.5, 0.999])
def test_a_full_disk_leaves_the_old_file_whole(faltung, here, random, ending, share):
    convert_noise(faltung, random, ending)
    old = (here / f"a.{ending}").read_bytes()

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * len(old)),) * 2)

    faltung("convert", "noise.npy", "-o", f"a.{ending}", "--rate", 8000, status=3, preexec_fn=fill_disk)
    assert (here / f"a.{ending}").read_bytes() == old
    assert len(list(here.iterdir())) == 2


@pytest.mark.parametrize(
    "command", ["convert a.npy", "spectrum a.npy", "convolve a.npy box", "convolve b.npy a.npy"]
)
def test_no_command_overwrites_an_input(faltung, here, command):
    np.save("a.npy", np.ones(9))
    np.save("b.npy", np.ones(9))
    (here / "link.npy").symlink_to("a.npy")
    assert "overwrite" in faltung(*command.split(), "-o", "link.npy", status=2).stderr
    assert np.load("a.npy").tolist() == [1] * 9

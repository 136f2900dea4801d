import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

pytestmark = pytest.mark.usefixtures("here")


def sky():
    wcs = WCS(naxis=2)
    wcs.wcs.ctype = "RA---TAN", "DEC--TAN"
    wcs.wcs.crval = 250.4, 36.5
    wcs.wcs.crpix = 11, 7.5
    wcs.wcs.cdelt = -0.001, 0.001
    return wcs


@pytest.mark.parametrize("dtype", ["u1", "i2", "u2", "i4", "u4", "i8", "f4", "f8"])
def test_cubes(load, random, dtype):
    values = random.uniform(0, np.iinfo(dtype).max / 2**11 if dtype == "i8" else 200, (3, 5, 7)).astype(dtype)
    fits.writeto("a [1].fits", values)
    assert_array_equal(load("a [1].fits"), values)


def test_scaling_and_blanks_are_applied_and_not_left_stale(faltung):
    hdu = fits.PrimaryHDU(np.array([[1, -99], [3, 4]], "i2"))
    hdu.header.update(BSCALE=0.5, BZERO=10, BLANK=-99, OBJECT="M 13")
    hdu.writeto("a.fits", checksum=True)
    faltung("convert", "a.fits", "-o", "b.fits")
    with fits.open("b.fits") as written:
        assert written[0].verify_checksum() == 1
        assert written[0].header["OBJECT"] == "M 13"
        assert not {"BSCALE", "BZERO", "BLANK"} & set(written[0].header)
        assert_array_equal(written[0].data, [[10.5, np.nan], [11.5, 12]])


@pytest.mark.parametrize("name", ["a.fits", "a.fits.gz"])
def test_extensions(faltung, load, name):
    values = np.arange(600, dtype="i2").reshape(20, 30)
    table = fits.BinTableHDU.from_columns([fits.Column("a", "E", array=[1])])
    primary = fits.PrimaryHDU(header=fits.Header({"TELESCOP": "HST"}))
    packed = fits.CompImageHDU(2 * values, name="ERR")
    fits.HDUList([primary, table, fits.ImageHDU(values, name="SCI"), packed]).writeto(name)
    assert_array_equal(load(name), values)
    assert_array_equal(load(name, "--hdu", "3"), 2 * values)
    faltung("convert", name, "--hdu", "err", "-o", "b.fits")
    with fits.open("b.fits") as written:
        written.verify("exception")
        assert written[0].header["TELESCOP"] == "HST"
        assert_array_equal(written[0].data, 2 * values)
    assert "SCI" in faltung("convert", name, "--hdu", "1", "-o", "-", status=2).stderr


@pytest.mark.parametrize("size", [(5, 7), (4, 6)])
@pytest.mark.parametrize(
    "flags", ["--mode same", "--mode full", "--mode valid", "--origin matlab", "--correlate"]
)
def test_a_star_keeps_its_sky_position(faltung, size, flags):
    image = np.zeros((30, 40))
    image[12, 25] = 1
    fits.writeto("a.fits", image, sky().to_header())
    np.save("k.npy", np.ones(size))
    faltung("convolve", "a.fits", "k.npy", "-o", "b.fits", *flags.split())
    data, header = fits.getdata("b.fits", header=True)
    row, column = ndimage.center_of_mass(data)
    assert_allclose(
        WCS(header).pixel_to_world_values(column, row), sky().pixel_to_world_values(25, 12), rtol=1e-12
    )

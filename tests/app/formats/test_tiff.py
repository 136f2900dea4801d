import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("?", {}),
        ("u1", {"rowsperstrip": 7}),
        ("i1", {"compression": "zlib"}),
        ("u2", {"byteorder": ">", "tile": (16, 16)}),
        ("i2", {"compression": "zlib", "predictor": True}),
        ("u4", {"bigtiff": True}),
        ("i8", {"byteorder": ">"}),
        ("f2", {"byteorder": ">"}),
        ("f4", {"byteorder": ">", "rowsperstrip": 4}),
        ("f8", {"tile": (16, 32), "compression": "zlib"}),
    ],
)
def test_stacks(load, random, dtype, options):
    top = 2 if dtype == "?" else 100 if np.dtype(dtype).itemsize < 4 else 2**31
    values = random.uniform(0, top, (5, 21, 37)).astype("u1" if dtype == "?" else dtype).astype(dtype)
    tifffile.imwrite("a.tif", values, metadata=None, **options)
    assert_array_equal(load("a.tif"), values)


@pytest.mark.parametrize("options", [{}, {"tile": (16, 16)}])
def test_planar_colours_come_last(load, random, options):
    values = random.integers(0, 65536, (3, 20, 30), "u2")
    tifffile.imwrite("a.tif", values, photometric="rgb", planarconfig="separate", **options)
    assert_array_equal(load("a.tif"), values.transpose(1, 2, 0))


@pytest.mark.parametrize(("mode", "compression"), [("P", "tiff_lzw"), ("YCbCr", "jpeg"), ("L", "packbits")])
def test_what_pillow_writes(load, mode, compression):
    Image.radial_gradient("L").resize((40, 24)).convert("RGB").convert(mode).save(
        "a.tif", compression=compression
    )
    assert_allclose(load("a.tif"), Image.open("a.tif").convert("L" if mode == "L" else "RGB"), atol=1)


@pytest.mark.parametrize("flavour", [{"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True}, {}])
def test_hyperstacks_keep_channels_and_frames_apart(faltung, random, flavour):
    values = random.integers(0, 999, (2, 3, 5, 8, 9), "u2")
    kernel = random.normal(size=(3, 3, 3))
    tifffile.imwrite("a.tif", values, metadata={"axes": "TZCYX"}, photometric="minisblack", **flavour)
    np.save("k.npy", kernel)
    faltung("convolve", "a.tif", "k.npy", "-o", "b.tif")
    faltung("convolve", "b.tif", "k.npy", "-o", "c.npy")
    once = ndimage.convolve(values.astype(float), kernel[None, :, None], mode="constant")
    twice = ndimage.convolve(once, kernel[None, :, None], mode="constant")
    with tifffile.TiffFile("b.tif") as written:
        assert written.series[0].axes == "TZCYX"
        assert_allclose(written.asarray(), once, atol=0.02)
    assert_allclose(np.load("c.npy"), np.moveaxis(twice, 2, -1), atol=0.2)


def test_ome_in_another_order(load, random):
    values = random.integers(0, 999, (2, 3, 8, 9), "u2")
    tifffile.imwrite("a.ome.tif", values, metadata={"axes": "CTYX"}, photometric="minisblack")
    assert_array_equal(load("a.ome.tif"), np.moveaxis(values, 0, -1))


def test_pixel_size_travels(faltung):
    metadata = {"axes": "ZYX", "unit": "um", "spacing": 0.5}
    tifffile.imwrite("a.tif", np.ones((5, 8, 9), "f4"), imagej=True, resolution=(8, 4), metadata=metadata)
    faltung("convolve", "a.tif", "gaussian:sigma=1", "-o", "b.tif")
    with tifffile.TiffFile("b.tif") as written:
        assert written.pages[0].resolution == (8, 4)
        assert (written.imagej_metadata["unit"], written.imagej_metadata["spacing"]) == ("um", 0.5)


def test_pages_of_different_sizes_are_not_dropped(faltung):
    with tifffile.TiffWriter("a.tif") as writer:
        writer.write(np.ones((8, 9), "u1"))
        writer.write(np.ones((9, 9), "u1"))
    assert "page 2" in faltung("convert", "a.tif", "-o", "b.npy", status=2).stderr

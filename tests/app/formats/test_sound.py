import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal
from scipy.io import wavfile

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize("ending", ["wav", "flac", "aiff"])
def test_sixteen_bits_survive_every_container(faltung, load, random, ending):
    samples = random.integers(-32768, 32768, (500, 2), "i2")
    samples[0] = -32768, 32767
    wavfile.write("a.wav", 22050, samples)
    faltung("convert", "a.wav", "-o", f"b.{ending}")
    assert_array_equal(load(f"b.{ending}"), samples / 32768)
    faltung("convert", f"b.{ending}", "-o", "c.wav", "--type", "i16")
    rate, again = wavfile.read("c.wav")
    assert rate == 22050
    assert_array_equal(again, samples)


def test_mono_with_a_stereo_response_gives_stereo_with_its_tail(faltung, random):
    dry, room = random.normal(size=300).astype("f4"), random.normal(size=(40, 2)).astype("f4")
    wavfile.write("a.wav", 8000, dry)
    wavfile.write("room.wav", 8000, room)
    faltung("convolve", "a.wav", "room.wav", "-o", "b.wav")
    rate, wet = wavfile.read("b.wav")
    assert (rate, wet.dtype) == (8000, np.float32)
    assert_allclose(wet, signal.convolve(dry[:, None], room), atol=1e-4)
    assert (
        "--range" in faltung("convolve", "a.wav", "room.wav", "-o", "c.wav", "--type", "i24", status=2).stderr
    )


@pytest.mark.parametrize("rate", [22050, 96000])
def test_a_response_at_another_rate_keeps_its_delay_and_gain(faltung, rate):
    tone = np.sin(2 * np.pi * 440 * np.arange(9600) / 48000).astype("f4")
    echo = np.zeros(rate // 25, "f4")
    echo[rate // 50] = 0.5
    wavfile.write("a.wav", 48000, tone)
    wavfile.write("echo.wav", rate, echo)
    faltung("convolve", "a.wav", "echo.wav", "-o", "b.npy")
    assert_allclose(np.load("b.npy")[960 + 2000 : 960 + 7000], 0.5 * tone[2000:7000], atol=1e-3)


@pytest.mark.parametrize("ending", ["npy", "csv", "tif", "fits", "wav"])
def test_six_channels_stay_apart_when_saved_and_convolved_again(faltung, random, ending):
    samples = np.zeros((200, 6), "f4")
    samples[:, 2] = random.normal(size=200)
    wavfile.write("a.wav", 8000, samples)
    faltung("convolve", "a.wav", "gaussian:sigma=1", "-o", f"b.{ending}")
    faltung("convolve", f"b.{ending}", "gaussian:sigma=1", "-o", "c.npy")
    assert np.abs(np.load("c.npy")).max(axis=0).nonzero()[0].tolist() == [2]


def test_sound_needs_a_rate(faltung):
    np.save("a.npy", np.zeros(9))
    assert "--rate" in faltung("convert", "a.npy", "-o", "b.wav", status=2).stderr
    faltung("convert", "a.npy", "-o", "b.wav", "--rate", 1000)
    assert wavfile.read("b.wav")[0] == 1000

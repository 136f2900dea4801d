import os
import subprocess

import numpy as np
import pytest


@pytest.fixture
def faltung(tmp_path):
    """Runs the program in the test's own folder, with no display, and checks its exit status."""
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    program = os.path.abspath(os.environ["FALTUNG"])

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [program, *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def load(faltung, tmp_path):
    """The array that `faltung convert` reads from a file."""

    def read(name, *flags):
        faltung("convert", name, "-o", "loaded.npy", *flags)
        return np.load(tmp_path / "loaded.npy")

    return read


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Makes the test's folder the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def random():
    return np.random.default_rng(7)

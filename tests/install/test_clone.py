"""A build from a clone, which fails where it needs a file that git does not have."""

import re
import shutil
from pathlib import Path

import pytest
from main_job import check_convolution, check_window
from sandbox import BUILD, SOURCE, Sandbox, need, need_sandbox, output_of


def test_a_clone_builds_and_runs_without_its_sources(tmp_path):
    need("git", "ccache")
    need_sandbox()
    if not (SOURCE / ".git").exists():
        pytest.skip("the source tree is not a git checkout")
    clone, home = tmp_path / "clone", tmp_path / "home"
    output_of("git", "clone", "--quiet", SOURCE.as_uri(), clone)
    # With this build's own flags, every object comes from ccache.
    werror = re.search("FALTUNG_WERROR:BOOL=.*", (BUILD / "CMakeCache.txt").read_text())[0]
    output_of("cmake", "--preset", "release", "-DFALTUNG_CUDA=OFF", f"-D{werror}", cwd=clone)
    output_of("cmake", "--build", "--preset", "release", cwd=clone)
    output_of("cmake", "--install", clone / "build", "--prefix", home / "prefix")
    shutil.rmtree(clone)

    sandbox = Sandbox(Path("/"), home, hidden=(SOURCE,))
    check_convolution(sandbox, "prefix/bin/faltung")
    check_window(sandbox, "prefix/bin/faltung")

"""The Debian packages and the bundle, each in a root that holds only what it says that it needs."""

import re
import shutil

import pytest
from main_job import check_convolution, check_window
from sandbox import BUILD, SOURCE, Sandbox, make_debian_root, need, need_sandbox, output_of


def debian_sandbox(folder, packages):
    (folder / "home").mkdir()
    chosen = make_debian_root(folder / "root", packages)
    return Sandbox(folder / "root", folder / "home"), chosen


def dependencies_of(package):
    return re.findall(r"(?:^|, )([a-z0-9.+-]+)", output_of("dpkg-deb", "--field", package, "Depends"))


def install(sandbox, package):
    shutil.copy(package, sandbox.home)
    sandbox.run("dpkg", "--install", package.name, as_root=True)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """By their names."""
    need("dpkg-shlibdeps", "apt-cache", "file")
    need_sandbox()
    folder = tmp_path_factory.mktemp("packages")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return {file.name.split("_")[0]: file for file in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def installed(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("debian")
    sandbox, _ = debian_sandbox(folder, dependencies_of(packages["faltung"]))
    install(sandbox, packages["faltung"])
    yield sandbox
    shutil.rmtree(sandbox.root)


def test_the_package_runs_on_its_dependencies_alone(installed):
    assert not (installed.root / SOURCE.relative_to("/")).exists()
    check_convolution(installed, "faltung")
    check_window(installed, "faltung")


def test_the_desktop_files_are_valid(installed):
    need("desktop-file-validate", "appstreamcli")
    share = installed.root / "usr/share"
    assert output_of("desktop-file-validate", share / "applications/faltung.desktop") == ""
    output_of("appstreamcli", "validate", "--no-net", share / "metainfo/app.faltung.Faltung.metainfo.xml")
    assert (share / "icons/hicolor/scalable/apps/faltung.svg").exists()


def test_with_the_cuda_package_and_no_cufft_it_runs_on_the_cpu(packages, installed):
    if "faltung-cuda" not in packages:
        pytest.skip("the CUDA module is not built")
    install(installed, packages["faltung-cuda"])
    assert re.search("could not be loaded.*libcufft", installed.run("faltung", "info"))
    check_convolution(installed, "faltung")
    assert installed.run("faltung", "trace", "-o", "run.trace", "--", "echo", "traced") == "traced\n"
    installed.run("dpkg", "--remove", "faltung-cuda", as_root=True)
    assert "not installed" in installed.run("faltung", "info")


def test_the_bundle_runs_from_any_folder_without_root_or_qt(tmp_path):
    need("apt-cache", "patchelf", "qtpaths6")
    need_sandbox()
    desktop = ["libgl1", "libegl1", "libopengl0", "libgl1-mesa-dri", "libfontconfig1", "libstdc++6"]
    sandbox, chosen = debian_sandbox(tmp_path, desktop)
    assert not [name for name in chosen if "qt" in name or "fftw" in name]
    output_of(SOURCE / "cmake/make-bundle", BUILD, sandbox.home / "bundle.tar")
    (sandbox.home / "my programs").mkdir()
    sandbox.run("tar", "-xf", "bundle.tar", "-C", "my programs")
    check_convolution(sandbox, "my programs/faltung/bin/faltung")
    check_window(sandbox, "my programs/faltung/bin/faltung")
    assert (sandbox.home / "my programs/faltung/share/doc/libfftw3-double3/copyright").exists()
    shutil.rmtree(sandbox.root)

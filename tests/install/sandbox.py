"""Private roots, which leave the machine as it is. They need neither root nor a network."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["FALTUNG"]).resolve().parent
BWRAP = ["bwrap", "--unshare-user", "--unshare-pid", "--die-with-parent"]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done.stdout


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"not installed: {', '.join(missing)}")


def need_sandbox():
    need("bwrap")
    trial = [*BWRAP, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "true"]
    done = subprocess.run(trial, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        pytest.skip(f"this machine allows no private root: {done.stderr.strip()}")


@dataclass
class Sandbox:
    """Runs commands in `root`, with `home` as /tmp/home. An ordinary user can write only there and in /tmp."""

    root: Path
    home: Path
    hidden: tuple = ()

    def command(self, *command, as_root=False, display=None):
        user = "0" if as_root else "1000"
        flags = ["--uid", user, "--gid", user, "--bind" if as_root else "--ro-bind", self.root, "/"]
        flags += ["--proc", "/proc", "--dev", "/dev"]
        for folder in (*self.hidden, "/tmp"):
            flags += ["--tmpfs", folder]
        flags += ["--bind", self.home, "/tmp/home", "--chdir", "/tmp/home", "--clearenv"]
        variables = {"HOME": "/tmp/home", "PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "LANG": "C.UTF-8"}
        if display:
            socket = f"/tmp/.X11-unix/X{display}"
            flags += ["--ro-bind", socket, socket]
            variables["DISPLAY"] = f":{display}"
        for variable in variables.items():
            flags += ["--setenv", *variable]
        return [*BWRAP, *flags, *command]

    def run(self, *command, **options):
        return output_of(*self.command(*command, **options), timeout=300)


def query(field, *packages):
    return output_of("dpkg-query", "--show", f"--showformat={field}\\n", *packages).splitlines()


def make_debian_root(root, packages):
    """Copies this machine's essential packages and `packages`, with what they depend on and nothing else."""
    installed = {line.split()[1]: line for line in query("${db:Status-Status} ${Package} ${Essential}")}
    installed = {name: line for name, line in installed.items() if line.startswith("installed")}
    essential = [name for name, line in installed.items() if line.endswith(" yes")]
    tree = output_of("apt-cache", "depends", "--recurse", "--important", "--installed", *essential, *packages)
    chosen = sorted(installed.keys() & set(tree.splitlines()))

    for link in Path("/").iterdir():
        if link.is_symlink() and link.resolve().parent == Path("/usr"):
            (root / "usr" / link.resolve().name).mkdir(parents=True, exist_ok=True)
            (root / link.name).symlink_to(Path("usr", link.resolve().name))
    for line in output_of("dpkg-query", "--listfiles", *chosen).splitlines():
        file, copy = Path(line), root / line.lstrip("/")
        is_wanted = file.is_absolute() and not line.startswith(("/usr/share/doc", "/usr/share/locale"))
        if is_wanted and file.is_file() and os.access(file, os.R_OK) and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy, follow_symlinks=False)
    for folder in ("dev", "proc", "tmp", "var/lib/dpkg/info", "var/lib/dpkg/updates", "var/log"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "var/lib/dpkg/status").write_text(output_of("dpkg-query", "--status", *chosen))
    return chosen

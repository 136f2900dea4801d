"""Runs the commands of README.md and docs/, so that a page that goes stale fails."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from doc_inputs import make_inputs

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["FALTUNG"]).resolve().parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# In a fenced or an indented block. After a prompt, what the command prints may follow.
COMMAND = re.compile(
    r"^ *(?P<prompt>\$ )?(?P<command>(?:build/)?faltung (?:.*\\\n)*.*)\n(?(prompt)(?P<output>(?:[^$`\n].*\n)*))",
    re.MULTILINE,
)


def commands_of(page):
    return list(COMMAND.finditer(page.read_text()))


def name_of(page):
    return page.name


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=name_of)
def test_the_commands_of_a_page_run_in_its_order(page, here, random):
    make_inputs(random, BUILD)
    (here / "build").symlink_to(BUILD)
    (here / "resources").symlink_to(ROOT / "resources")
    path = os.pathsep.join([str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]])
    for match in commands_of(page):
        command = match["command"]
        if ".trace" in command and not (BUILD / "libfaltung_tracer.so").exists():
            continue
        done = subprocess.run(
            ["bash", "-c", command],
            env={"PATH": path},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        finds_mistakes = command.split()[1] in ("check", "diagnose")
        assert done.returncode in ((0, 1) if finds_mistakes else (0,)), f"{command}\n{done.stderr}"
        assert "[unexplained]" not in done.stdout, command
        for output in re.findall(r" -o ([^- ]\S*)", command):
            assert (here / output).exists(), command
        for line in (match["output"] or "").splitlines():
            assert line.removesuffix(" ...") in done.stdout, command


def test_the_commands_are_found_in_each_kind_of_block():
    text = (
        "```sh\nfaltung a \\\n  b\n```\n\n    faltung c\n\n```console\n$ faltung d\nsaid\n$ faltung e\n```\n"
    )
    found = [(match["command"], match["output"]) for match in COMMAND.finditer(text)]
    assert found == [
        ("faltung a \\\n  b", None),
        ("faltung c", None),
        ("faltung d", "said\n"),
        ("faltung e", ""),
    ]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_named_source_files_exist(page):
    text = page.read_text()
    links = [page.parent / target for target in re.findall(r"\]\(([\w./-]+)[#)]", text)]
    named = [
        ROOT / path
        for path in re.findall(r"`((?:app|cmake|core|gpu|resources|tests|ui)/[a-z0-9_./-]*)`", text)
    ]
    assert [str(path) for path in links + named if not path.exists()] == []

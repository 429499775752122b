"""The manual's commands work as they are printed.

A page's `sh` blocks run in order, in a folder of sample inputs. Its `bash` blocks install things,
need a cluster or take long, so only their flags are checked. A block whose first line is a comment
that names a file, such as "# case.toml", is saved as that file.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]

# Stand-ins: a viewer needs only its file, and the machine may have few cores.
PRELUDE = """set -euo pipefail
paraview() { test -s "$1"; }
mpirun() { command "$MPIEXEC" -n 2 "${@:3}"; }
"""


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def provide_samples(work):
    work.duct(cells=4)
    work.taiflow("mesh", "duct", "--cells", 4, "-o", "pipe.cgns")
    work.run("--write-systems=systems")
    (work.path / "systems/pressure.mtx").rename(work.path / "A.mtx")
    (work.path / "systems/pressure-rhs.mtx").rename(work.path / "b.mtx")
    work.gmsh("Point(1) = {0, 0, 0}; Extrude{1, 0, 0}{Point{1};}\n"
              "Extrude{0, 1, 0}{Curve{1};}\n", "pipe")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```sh" in page.read_text()], ids=lambda page: page.name)
def test_the_commands_of_a_page_run(work, page):
    provide_samples(work)
    path = f"{Path(os.environ['TAIFLOW']).parent}{os.pathsep}{os.environ['PATH']}"
    for language, text in blocks_of(page):
        file = re.match(r"(?:#|//) ([\w-]+\.\w+)\b", text)
        if language == "sh":
            done = subprocess.run(["bash", "-c", PRELUDE + text], cwd=work.path, text=True,
                                  capture_output=True, env={**os.environ, "PATH": path})
            assert done.returncode == 0, text + done.stdout[-2000:] + done.stderr
        elif file:
            (work.path / file[1]).write_text(text)


def test_the_other_commands_have_flags_that_exist(work):
    for page in PAGES:
        for language, text in blocks_of(page):
            lines = text.replace("\\\n", "")
            shown = re.findall(r"^(?:\S*run .*|build/)?taiflow (\w+) (.*)", lines, re.MULTILINE)
            for command, words in shown if language != "sh" else []:
                known = work.taiflow(command, "--help").stdout
                assert all(flag in known for flag in re.findall(r"(?<= )--[\w-]+", words)), words


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {target}#{anchor}"


def test_every_command_has_an_example_in_its_help(work):
    def check(*command):
        text = work.taiflow(*command, "--help").stdout
        assert re.search(r"Examples?:\n.*taiflow " + " ".join(command), text, re.DOTALL), command
        listed = re.search(r"^Subcommands:\n(.*?)(\n\n|\Z)", text, re.I | re.MULTILINE | re.DOTALL)
        names = re.findall(r"^  (\w+) ", listed[1], re.MULTILINE) if listed else []
        return 1 + sum(check(*command, name) for name in names)

    assert check() > 8

"""Checks the sources of a configured build on all cores: every one with clang-tidy, and those that
the Sunway program links with GCC 7, as C++17.

Most of a check's time goes into headers. So sources of one folder are checked as one text, and
only if that fails, each by itself.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

Entry = dict[str, str]
Command = Callable[[Entry, str], list[str]]  # Checks a file with the flags of an entry.

ROOT = Path(__file__).resolve().parents[1]
TIDY_SETTINGS = ROOT / ".clang-tidy"
# Catch2's macros use __COUNTER__, and make any size() in an assertion look like a test for
# emptiness. Tests also start gmsh and cgnscheck through the shell.
TIDY_OPTIONS_FOR_TESTS = [
    "--extra-arg=-Wno-c2y-extensions",
    "--checks=-readability-container-size-empty,-bugprone-command-processor"]
NOT_ON_SUNWAY = ["cmake", "manycore/cpe/device/emulated.cpp", "manycore/emulator", "tests"]
MOST_IN_A_BATCH = 12


def flags_of(entry: Entry) -> list[str]:
    """Without the precompiled header, so that a missing include is found."""
    flags = shlex.split(re.sub(r"-include \S*cmake_pch\.hxx", "", entry["command"]))[1:]
    return flags[: flags.index("-o")]


@cache
def find_gcc_directory(compiler: str) -> Path:
    """Clang finds the C++ library of this GCC from the directory that holds its libgcc."""
    libgcc = subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True)
    return Path(libgcc.strip()).resolve().parent


def is_linked_on_sunway(entry: Entry, build_directory: Path) -> bool:
    """Generated sources, such as the CPEs' kernels, are judged by the directory of their object."""
    source, build_directory = Path(entry["file"]).resolve(), build_directory.resolve()
    if source.is_relative_to(build_directory):
        output = Path(entry["directory"], entry["output"]).resolve()
        return not output.is_relative_to(build_directory / "tests")
    return not any(source.is_relative_to(ROOT / path) for path in NOT_ON_SUNWAY)


def tidy_command(entry: Entry, file: str) -> list[str]:
    flags = flags_of(entry)
    flags.append(f"--gcc-install-dir={find_gcc_directory(shlex.split(entry['command'])[0])}")
    options = ["--quiet", f"--config-file={TIDY_SETTINGS}"]
    if Path(entry["file"]).resolve().is_relative_to(ROOT / "tests"):
        options += TIDY_OPTIONS_FOR_TESTS
    return ["clang-tidy-22", *options, file, "--", *flags]


def gcc7_command(entry: Entry, file: str, prefix: Path) -> list[str]:
    """Compiles for no particular processor and writes nothing. GCC 7 is Sunway's newest."""
    compiler = next(prefix.glob("bin/*-linux-gnu-gcc"))
    system_headers = ["/usr/include", "/usr/include/" + sysconfig.get_config_var("MULTIARCH")]
    return [
        str(compiler),
        *(flag for flag in flags_of(entry) if not flag.startswith(("-march", "-W", "-std=c++"))),
        *(["-std=c++17"] if file.endswith(".cpp") else []),
        *(f"-idirafter{folder}" for folder in system_headers),
        "-fsyntax-only",
        file,
    ]


def sources_of(entries: list[Entry]) -> list[Entry]:
    """Where the build compiles several sources as one, an entry for each of those."""
    sources = []
    for entry in entries:
        files = [] if "cmake_pch" in entry["file"] else [entry["file"]]
        if "/Unity/" in entry["file"]:
            files = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
        sources += [{**entry, "file": file} for file in files]
    return sources


def private_names(entry: Entry) -> set[str]:
    """What a source declares in its unnamed namespaces, near enough."""
    blocks = re.findall(r"^namespace \{$(.*?)^\}  // namespace$", Path(entry["file"]).read_text(),
                        re.MULTILINE | re.DOTALL)
    return set(re.findall(r"^(?!TE[MS])\w[^(={\n]*?(\w+)(?:\(| =| ?\{| :)", "".join(blocks), re.M))


def batches_of(entries: list[Entry]) -> list[list[Entry]]:
    """C++ sources that share a folder, a target and their flags, and no private name."""
    batches: list[tuple[object, set[str], list[Entry]]] = []
    for entry in entries:
        file, names = Path(entry["file"]), private_names(entry)
        target = entry["output"].split(".dir/")[0]
        kind = (file.parent, target, flags_of(entry)) if file.suffix == ".cpp" else file
        for other_kind, taken, batch in batches:
            if other_kind == kind and not names & taken and len(batch) < MOST_IN_A_BATCH:
                taken.update(names)
                batch.append(entry)
                break
        else:
            batches.append((kind, names, [entry]))
    return sorted((batch for _, _, batch in batches), key=len, reverse=True)


def joined(batch: list[Entry]) -> str:
    """The includes come first, but for those that an earlier source has made."""
    includes: list[str] = []
    rest: list[str] = []
    for entry in batch:
        lines = Path(entry["file"]).read_text().splitlines()
        includes += [line for line in lines if line.startswith("#include") and line not in includes]
        rest += [line for line in lines if not line.startswith("#include")]
    return "\n".join([*includes, *rest, ""])


def passes(command: Command, entry: Entry) -> bool:
    words = command(entry, entry["file"])
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != 0:
        heading = f"{entry['file']} fails under {Path(words[0]).name}:"
        print(heading, result.stdout + result.stderr, sep="\n", flush=True)
    return result.returncode == 0


def count_passing(command: Command, batch: list[Entry]) -> int:
    if len(batch) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as file:
            print(joined(batch), file=file, flush=True)
            if subprocess.run(command(batch[0], file.name), capture_output=True).returncode == 0:
                return len(batch)
        print(f"Checking {len(batch)} sources one by one, from {batch[0]['file']}", flush=True)
    return sum(passes(command, entry) for entry in batch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("gcc7", type=Path, help="the conda environment that has GCC 7")
    parser.add_argument("files", type=Path, nargs="*", help="sources or their folders (all)")
    arguments = parser.parse_args()

    entries = sources_of(json.loads((arguments.build / "compile_commands.json").read_text()))
    chosen: dict[str, Entry] = {}
    for path in arguments.files or [Path("/")]:
        found = [e for e in entries if Path(e["file"]).resolve().is_relative_to(path.resolve())]
        if not found:
            parser.error(f"the build compiles no {path}; for a header, name a file that uses it")
        chosen.update((entry["file"], entry) for entry in found)

    sunway_entries = [e for e in chosen.values() if is_linked_on_sunway(e, arguments.build)]
    checks: list[tuple[Command, list[Entry]]] = [
        (tidy_command, list(chosen.values())),
        (lambda entry, file: gcc7_command(entry, file, arguments.gcc7), sunway_entries)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        counts = [pool.submit(count_passing, command, batch)
                  for command, sources in checks for batch in batches_of(sources)]
    passed_count = sum(count.result() for count in counts)
    expected_count = len(chosen) + len(sunway_entries)
    print(f"{passed_count} of {expected_count} checks pass, on {len(chosen)} files")
    return 0 if passed_count == expected_count else 1


if __name__ == "__main__":
    sys.exit(main())

"""Runs programs for the scripts beside it, and reads what taiflow writes."""

import argparse
import csv
import importlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parents[1]
Command = Sequence[str | Path | int]


class ToolError(Exception):
    """Ends a script with its message."""


def exit_with(main: Callable[[], int]) -> None:
    try:
        sys.exit(main())
    except (ToolError, OSError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")


def load_module(name: str, packages: str) -> Any:
    """One that only some uses of a script need. Debian has it in `packages`."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ToolError(f"{error}. Install {packages}, and use /usr/bin/python3.") from error


def timed_lines(
    command: Command,
    log: Path,
    environment: Mapping[str, str] = os.environ,
    good_statuses: Sequence[int] = (0,),
) -> Generator[tuple[float, str], None, None]:
    """Runs a command in the folder of its log, and yields each line that it prints with the wall
    time since its launch. Closing the generator ends the command."""
    words = [str(word) for word in command]
    log.parent.mkdir(parents=True, exist_ok=True)
    launch = time.perf_counter()
    process = subprocess.Popen(
        words, cwd=log.parent, env={**environment, "PWD": str(log.parent)}, errors="replace",
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    with process, log.open("w") as copy:
        try:
            for line in process.stdout or ():
                copy.write(line)
                yield time.perf_counter() - launch, line
            process.wait()
        finally:
            process.terminate()
    if process.returncode not in good_statuses:
        ending = "".join(log.read_text().splitlines(keepends=True)[-6:])
        raise ToolError(
            f"{shlex.join(words)} ended with status {process.returncode}. From {log}:\n{ending}")


def run_logged(command: Command, log: Path, environment: Mapping[str, str] = os.environ) -> None:
    for _ in timed_lines(command, log, environment):
        pass


def read_columns(path: Path) -> dict[str, list[float]]:
    """Of a CSV file of numbers, which may have comment lines."""
    lines = path.read_text(encoding="utf-8").splitlines()
    names, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    return {name: [float(row[k]) for row in rows] for k, name in enumerate(names)}


def row_text(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading_text(*names: str) -> str:
    """Opens a Markdown table."""
    return row_text(*names) + "\n|" + "---|" * len(names)


def print_row(*cells: object) -> None:
    print(row_text(*cells), flush=True)


def print_heading(*names: str) -> None:
    print(heading_text(*names), flush=True)


@dataclass(frozen=True)
class Run:
    results: Path
    summary: dict[str, Any]
    history: dict[str, list[float]]
    launch_seconds: float  # From the launch, of mpirun if any, until the process started.
    whole_seconds: float  # From that launch until the last process has gone.


class Taiflow:
    def __init__(self, path: str):
        self.path = Path(path).resolve()
        if not self.path.is_file():
            raise ToolError(f"there is no {path}. Build it with tools/quickstart.")

    @staticmethod
    def add_option(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--taiflow", default=str(TOP / "build/taiflow"), help="the program (build/taiflow)")

    def mesh(self, arguments: Command, file: Path) -> None:
        run_logged([self.path, "mesh", *arguments, "-o", file], file.with_suffix(".log"))

    def run(self, case: Path, results: Path, *settings: str, ranks: int = 1, threads: int = 1,
            must_converge: bool = True) -> Run:
        command: list[str | Path | int] = ["mpirun", "-n", ranks] if ranks > 1 else []
        command += [self.path, "run", case, "--out", results, "--threads", threads,
                    *(f"--set={s}" for s in settings)]
        as_anyone = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        launch = time.perf_counter()
        lines = list(timed_lines(command, results / "log.txt", {**os.environ, **as_anyone},
                                 (0,) if must_converge else (0, 3)))
        whole_seconds = time.perf_counter() - launch

        summary = json.loads((results / "summary.json").read_text(encoding="utf-8"))
        if summary["diverged"]:
            raise ToolError(f"taiflow diverged; see {results / 'log.txt'}")
        history = read_columns(results / "history.csv")
        # taiflow's clock misses the launcher. The row of progress that came soonest tells by what.
        lead = min(seen - history["seconds"][int(row[1]) - 1] for seen, line in lines
                   if (row := re.match(r" *(\d+) +\d+\.\d+ ", line)))
        return Run(results, summary, history, lead, whole_seconds)

#!/usr/bin/env python3
"""Measures taiflow's speed beside OpenFOAM's, and prints Markdown. It needs a quiet machine.

  solve      the wall time until each case's figure stays within 1e-4 of its converged value
  heated     the same for the Nusselt number of two heated cavities
  transient  the wall time to follow two cavities from rest, with a time error of 1e-3
  iteration  one plain SIMPLEC iteration on the cube: pressure reduced tenfold, four momentum sweeps
  growth     taiflow alone on ever finer cubes: set-up, memory, and a solve counted in iterations
  others     taiflow alone, with its defaults, on generated meshes of every shape
  cores      taiflow alone on two ranks and on two threads, against two independent copies
  meshes     only makes and imports the meshes, which the other modes do when they must

Example:
  apt-get install gmsh
  micromamba create -p ~/openfoam -c conda-forge openfoam=2412
  tools/compare.py solve --openfoam ~/openfoam
"""

import argparse
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any
from zlib import crc32

from comparison.cases import CASES, HEATED_CASES, STARTS, Case, Start
from comparison.foam_runs import OpenFoam
from comparison.meshes import gmsh_mesh
from comparison.other_meshes import TRIALS
from comparison.taiflow_runs import Contender
from comparison.timing import TIME_ERROR, Arrival, Ending, fewest_steps
from comparison.two_cores import take_turn
from driver import TOP, Taiflow, ToolError, exit_with, print_heading, print_row

CUBE = CASES["cavity-hex"]
SMALL_STEPS = 6  # taiflow's error is measured against this many steps to each of OpenFOAM's.


class Comparison:
    def __init__(self, options: argparse.Namespace):
        self.options = options
        self.work: Path = options.work.resolve()
        self.program = Taiflow(options.taiflow)
        self.rival_name = "OpenFOAM (stored)" if options.stored else "OpenFOAM"

    def chosen(self, cases: Iterable[Case]) -> list[Case]:
        by_name = {case.name: case for case in cases}
        names = self.options.cases or by_name
        if others := [name for name in names if name not in by_name]:
            raise ToolError(f"{self.options.mode} has no case {others[0]}, "
                            f"only {', '.join(by_name)}")
        return [by_name[name] for name in names]

    def size_of(self, case: Case) -> int:
        return min(case.tunings) if self.options.small else max(case.tunings)

    def mesh_of(self, case: Case) -> Path:
        return gmsh_mesh(case, self.size_of(case), self.work)

    def contender(self, case: Case, mesh: Path, ranks: int) -> Contender:
        self.program.mesh(["convert", mesh], mesh.with_suffix(".cgns"))
        return Contender(self.program, case, mesh.with_suffix(".cgns"), ranks, self.options.repeats)

    def rival_result(self, store: Path, measure: Callable[[OpenFoam], object]) -> Any:
        if not self.options.stored:
            store.write_text(json.dumps(measure(OpenFoam(self.options.openfoam))))
        elif not store.exists():
            raise ToolError(f"there is no {store} yet. Run once without --stored.")
        return json.loads(store.read_text())

    def solve_row(self, case: Case, ranks: int) -> tuple[float, float]:
        """Prints it. Returns the ratios of the times, without taiflow's launcher and with it."""
        mesh, size = self.mesh_of(case), self.size_of(case)
        taiflow, tuning = self.contender(case, mesh, ranks), case.tunings[size]
        rival = Arrival(**self.rival_result(
            mesh.with_name(f"solve-{ranks}.json"),
            lambda foam: asdict(foam.time_to_accuracy(case, mesh, size, tuning, ranks))))
        own, launch = taiflow.time_to_accuracy()
        ratios = rival.seconds / own.seconds, rival.seconds / (launch + own.seconds)
        defaults = taiflow.runs("default")
        print_row(
            case.name, f"{defaults[0].summary['cells']:,}", ranks,
            f"{rival.seconds:.1f} ({rival.iteration})", f"{own.seconds:.3f} ({own.iteration})",
            *(f"{ratio:.1f}" for ratio in ratios),
            f"{median(run.whole_seconds for run in defaults):.3f}",
            f"{abs(taiflow.figures(defaults[0])[-1] / own.converged_figure - 1):.0e}",
            f"{rival.converged_figure:.5g}", f"{own.converged_figure:.5g}")
        return ratios

    def solve_table(self, cases: list[Case], rank_counts: list[int]) -> None:
        print_heading(
            "Case", "Cells", "Ranks", f"{self.rival_name}, s (iterations)", "taiflow, s (cycles)",
            "Ratio", "With the launch", "Whole default run, s", "Its error", "OpenFOAM's figure",
            "taiflow's")
        for ranks in self.options.ranks or rank_counts:
            columns = zip(*[self.solve_row(case, ranks) for case in cases])
            means = [f"**{geometric_mean(ratios):.1f}**" for ratios in columns]
            print_row("Geometric mean", "", ranks, "", "", *means, "", "", "", "")

    def solve(self) -> None:
        self.solve_table(self.chosen(CASES.values()), [1, 2])

    def heated(self) -> None:
        self.solve_table(self.chosen(HEATED_CASES), [1])

    def rival_in_time(self, start: Start, mesh: Path, foam: OpenFoam) -> tuple[float, float]:
        """Its seconds and its error. Its long run in small steps is made only once."""
        store = mesh.with_name(f"small-steps-{crc32(repr(start.small_steps).encode())}.json")
        if not store.exists():
            store.write_text(json.dumps(asdict(foam.follow(start, mesh, start.small_steps))))
        tuned = foam.follow(start, mesh, start.tuning)
        return tuned.seconds, tuned.error(Ending(**json.loads(store.read_text())))

    def transient_row(self, start: Start) -> None:
        mesh = gmsh_mesh(start.case, start.size, self.work)
        rival_seconds, rival_error = self.rival_result(
            mesh.with_name("transient.json"), lambda foam: self.rival_in_time(start, mesh, foam))
        taiflow = self.contender(start.case, mesh, ranks=1)
        once, many = replace(taiflow, repeats=1), SMALL_STEPS * start.tuning.steps
        exact = once.follow(start.end, many)
        steps = fewest_steps(lambda count: once.follow(start.end, count).error(exact), many // 3)
        own = taiflow.follow(start.end, steps)
        print_row(
            start.case.name, f"{len(own.velocities) // 3:,}",
            f"{rival_seconds:.2f} ({start.tuning.steps})", f"{rival_error:.2e}",
            f"{own.seconds:.3f} ({steps})", f"{own.error(exact):.2e}",
            f"{rival_seconds / own.seconds:.1f}")
        if max(rival_error, own.error(exact)) > TIME_ERROR:
            raise ToolError(f"an error is above {TIME_ERROR}, so the times do not compare")

    def transient(self) -> None:
        cases = self.chosen(start.case for start in STARTS)
        print_heading("Case", "Cells", f"{self.rival_name}, s (steps)", "Its error",
                      "taiflow, s (steps)", "taiflow's error", "Ratio")
        for start in STARTS:
            if start.case in cases:
                self.transient_row(start)

    def iteration(self) -> None:
        print_heading(
            "Cells", "Ranks", f"{self.rival_name}, µs a cell", "taiflow, µs a cell", "Ratio")
        mesh, cells, count = self.mesh_of(CUBE), self.size_of(CUBE) ** 3, self.options.iterations
        for ranks in self.options.ranks or [1]:
            taiflow = self.contender(CUBE, mesh, ranks)
            rival = self.rival_result(
                mesh.with_name(f"iteration-{ranks}-{count}.json"),
                lambda foam: foam.plain_iteration(CUBE, mesh, ranks, count))
            own = taiflow.plain_iteration(count)
            print_row(f"{cells:,}", ranks, f"{1e6 * rival / cells:.3f}",
                      f"{1e6 * own / cells:.3f}", f"{rival / own:.1f}")

    def growth(self) -> None:
        print_heading(
            "Cells", "Ranks", "Set-up, µs a cell", "Peak bytes a cell", "Cycles", "Solve, s",
            "Plain iteration, µs a cell", "Solve in such iterations", "Over the first row")
        mesh = self.work / "growth/mesh.cgns"
        for ranks in self.options.ranks or [1]:
            costs: list[float] = []
            for size in self.options.sizes:
                self.program.mesh(["cavity", "--cells", size], mesh)
                taiflow = Contender(self.program, CUBE, mesh, ranks, self.options.repeats)
                summaries = [run.summary for run in taiflow.runs("default")]
                setup, solve = (median(summary["seconds"][part] for summary in summaries)
                                for part in ("setup", "solve"))
                plain, cells = taiflow.plain_iteration(self.options.iterations), size**3
                costs.append(solve / plain)
                print_row(
                    f"{size}^3", ranks, f"{1e6 * setup / cells:.2f}",
                    summaries[0]["peak_memory_bytes"] // cells, summaries[0]["iterations"],
                    f"{solve:.3f}", f"{1e6 * plain / cells:.3f}", f"{costs[-1]:.0f}",
                    f"{costs[-1] / costs[0]:.2f}")

    def others(self) -> None:
        print_heading("Flow and cells", "Cells", "Cycles", "Set-up, s", "Solve, s", "Output, s",
                      "All, µs a cell")
        for trial in TRIALS:
            runs = trial.runs(self.program, self.work / "others", self.options.repeats)
            cells, cycles = (runs[0].summary[count] for count in ("cells", "iterations"))
            parts = [median(run.summary["seconds"][part] for run in runs)
                     for part in ("setup", "solve", "output")]
            print_row(f"{trial.flow}, Re {trial.reynolds}, {trial.cell_kind}", f"{cells:,}", cycles,
                      *(f"{seconds:.2g}" for seconds in parts),
                      f"{1e6 * median(run.whole_seconds for run in runs) / cells:.1f}")

    def cores(self) -> None:
        print_heading("Cells", "One core, s", "Each of two copies, s", "Two ranks, s",
                      "Ranks' share", "Two threads, s", "Threads' share")
        for shape, cells in (("hexahedra", 64), ("tetrahedra", 32)):
            size = cells // 4 if self.options.small else cells
            turns = [take_turn(self.program, shape, size, self.work / "cores")
                     for _ in range(self.options.repeats)]
            row = [f"{median(getattr(turn, way) for turn in turns):.3f}"
                   for way in ("alone", "copy")]
            for way in ("ranks", "threads"):
                shares = [turn.share(getattr(turn, way)) for turn in turns]
                row += [f"{median(getattr(turn, way) for turn in turns):.3f}",
                        f"{median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"]
            print_row(f"{turns[0].cells:,} {shape}", *row)

    def meshes(self) -> None:
        for case in self.chosen([*CASES.values(), *HEATED_CASES]):
            print(OpenFoam(self.options.openfoam).imported(case, self.mesh_of(case)).parent)


def at_least(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"it must be at least {least}")
        return int(text)
    return count


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("mode", choices=["solve", "heated", "transient", "iteration", "growth", "others", "cores",
                         "meshes"])
    add("--cases", nargs="+", metavar="CASE", help="some of the mode's, such as cavity-hex (all)")
    add("--small", action="store_true", help="take the smaller mesh of a case that has two")
    add("--sizes", nargs="+", type=at_least(2), default=[32, 64, 100, 128], metavar="N",
        help="for growth, the cells along an edge (32 64 100 128)")
    add("--ranks", nargs="+", type=at_least(1), metavar="N",
        help="(1 2 for solve, else 1; always 1 for transient)")
    add("--repeats", type=at_least(1), default=3, help="of each run of taiflow (3)")
    add("--iterations", type=at_least(2), default=40, help="how many plain ones to time (40)")
    add("--stored", action="store_true", help="reuse OpenFOAM's last times, and run only taiflow")
    add("--openfoam", type=Path, help="its conda environment (else simpleFoam is on the PATH)")
    add("--work", type=Path, default=TOP / "build-compare",
        help="the folder for meshes, runs and stored times (build-compare)")
    Taiflow.add_option(parser)
    options = parser.parse_args()
    getattr(Comparison(options), options.mode)()
    return 0


if __name__ == "__main__":
    exit_with(main)

"""Times taiflow, with the reading and partitioning of its mesh."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

from driver import Run, Taiflow, load_module

from .cases import MEAN_TEMPERATURE, PLAIN, PRANDTL, Case
from .timing import Arrival, Ending, arrival, seconds_per_iteration


@dataclass(frozen=True)
class Contender:
    """taiflow on one case. Each time that it gives is the median of its repeats."""

    program: Taiflow
    case: Case
    mesh: Path
    ranks: int
    repeats: int

    def case_text(self) -> str:
        """The convection scheme is its only setting."""
        lines = [f'mesh.file = "{self.mesh.name}"',
                 f"fluid.kinematic_viscosity = {1 / self.case.reynolds}",
                 f'solver.convection = "{self.case.convection}"']
        if self.case.is_heated:
            lines += [f"fluid.thermal_conductivity = {1 / (self.case.reynolds * PRANDTL)}",
                      f"fluid.reference_temperature = {MEAN_TEMPERATURE}",
                      "fluid.thermal_expansion = 1", "forces.gravity = [0, -1, 0]"]
        for name, boundary in self.case.boundaries.items():
            lines.append(f'boundary.{name}.type = "{boundary.type}"')
            if boundary.velocity:
                lines.append(f"boundary.{name}.velocity = {list(boundary.velocity)}")
            if boundary.temperature is not None:
                lines.append(f"boundary.{name}.temperature = {boundary.temperature}")
        return "\n".join(lines) + "\n"

    def runs(self, kind: str, *settings: str, must_converge: bool = True) -> list[Run]:
        case_file = self.mesh.with_name("case.toml")
        case_file.write_text(self.case_text())
        results = self.mesh.with_name(f"{kind}-{self.ranks}")
        return [
            self.program.run(
                case_file, results, *settings, ranks=self.ranks, must_converge=must_converge)
            for _ in range(self.repeats)]

    def figures(self, run: Run) -> list[float]:
        if self.case.is_heated:
            conduction = run.summary["boundaries"]["hot"]["area"] / (self.case.reynolds * PRANDTL)
            return [heat / conduction for heat in run.history["heat_inflow:hot"]]
        return run.history["pressure:inlet" if self.case.is_duct else "kinetic_energy"]

    def time_to_accuracy(self) -> tuple[Arrival, float]:
        """From the start of the process; and the seconds that its launch took before that."""
        runs = self.runs("tight", "solver.tolerance=1e-9")
        arrivals = sorted((arrival(run.history["seconds"], self.figures(run)) for run in runs),
                          key=lambda found: found.seconds)
        return arrivals[len(runs) // 2], median(run.launch_seconds for run in runs)

    def plain_iteration(self, iterations: int) -> float:
        runs = self.runs(
            "plain", "solver.acceleration=none", "solver.algorithm=simplec",
            f"solver.relaxation={PLAIN.relaxation}",
            f"solver.momentum_sweeps={PLAIN.momentum_sweeps}",
            f"solver.pressure.reduction={PLAIN.pressure_reduction}",
            f"solver.max_iterations={iterations}", must_converge=False)
        return median(seconds_per_iteration(run.history["seconds"]) for run in runs)

    def follow(self, end: float, steps: int) -> Ending:
        """From rest. Its time is that of the whole run, with the writing of results."""
        runs = self.runs("in-time", f"time.end={end}", f"time.step={end / steps}")
        with load_module("h5py", "python3-h5py").File(runs[0].results / "solution.h5") as file:
            velocities = file["volume/velocity"][()].ravel().tolist()
        return Ending(median(run.whole_seconds for run in runs), velocities)

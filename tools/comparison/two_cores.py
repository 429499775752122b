"""Times one solve on one core, and on two in three ways."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from driver import Taiflow

CUBE = """mesh = {{generate = "cavity", shape = "{shape}", cells = {cells}}}
fluid.kinematic_viscosity = 0.0025
boundary.lid = {{type = "wall", velocity = [1, 0, 0]}}
boundary.walls.type = "wall"
"""


@dataclass(frozen=True)
class Turn:
    """The seconds of the solve, from runs that follow each other closely, since a machine's speed
    drifts."""

    cells: int
    alone: float
    copy: float  # Of each of two independent runs at once.
    ranks: float
    threads: float

    def share(self, seconds: float) -> float:
        """Of the speed-up that the two copies get."""
        return self.copy / 2 / seconds


def take_turn(program: Taiflow, shape: str, cells: int, folder: Path) -> Turn:
    """On the lid-driven cube at Re 400, with `cells` along an edge."""
    folder.mkdir(parents=True, exist_ok=True)
    case = folder / "case.toml"
    case.write_text(CUBE.format(shape=shape, cells=cells))

    def seconds(name: str, ranks: int = 1, threads: int = 1) -> float:
        run = program.run(case, folder / name, ranks=ranks, threads=threads)
        return float(run.summary["seconds"]["solve"])

    alone = program.run(case, folder / "alone").summary
    ranks = seconds("ranks", ranks=2)
    with ThreadPoolExecutor(2) as pool:
        copy = fmean(pool.map(seconds, ["first-copy", "second-copy"]))
    threads = seconds("threads", threads=2)
    return Turn(alone["cells"], alone["seconds"]["solve"], copy, ranks, threads)

"""Generated meshes of every shape, from very small to large."""

from dataclasses import dataclass
from pathlib import Path

from driver import Run, Taiflow


@dataclass(frozen=True)
class Trial:
    flow: str
    reynolds: int
    cell_kind: str
    generator: str  # The arguments of taiflow mesh.

    def case_text(self) -> str:
        if self.generator.startswith("duct"):
            driven = 'inlet = {type = "inlet", speed = 1}\noutlet.type = "outlet"'
        else:
            along = "1, 0" if self.flow == "Square" else "1, 0, 0"
            driven = f'lid = {{type = "wall", velocity = [{along}]}}'
        return (f'mesh.file = "mesh.cgns"\nfluid.kinematic_viscosity = {1 / self.reynolds}\n'
                f'[boundary]\nwalls.type = "wall"\n{driven}\n')

    def runs(self, program: Taiflow, folder: Path, repeats: int) -> list[Run]:
        program.mesh(self.generator.split(), folder / "mesh.cgns")
        (folder / "case.toml").write_text(self.case_text())
        return [program.run(folder / "case.toml", folder / "results") for _ in range(repeats)]


TRIALS = [
    Trial("Cube", 100, "hexahedra", "cavity --cells 11"),
    Trial("Cube", 1000, "hexahedra", "cavity --cells 157"),
    Trial("Cube", 1000, "distorted hexahedra", "cavity --cells 59 --distortion 0.25"),
    Trial("Cube", 400, "graded prisms", "cavity --cells 45 --shape prisms --grading 4"),
    Trial("Cube", 400, "tetrahedra", "cavity --cells 51 --shape tetrahedra"),
    Trial("Square", 1000, "triangles", "cavity --cells 300 --shape triangles"),
    Trial("Square", 5000, "quadrilaterals", "cavity --cells 270 --shape quadrilaterals"),
    Trial("Square", 1000, "quadrilaterals", "cavity --cells 1900 --shape quadrilaterals"),
    Trial("U-bend", 200, "prisms", "duct --cells 27 --bend-angle 180 --shape prisms")]

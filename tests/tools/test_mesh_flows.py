"""Default settings converge on meshes from other programs. Without them these are skipped."""

import json

import pytest
from conftest import MESHES

pytestmark = pytest.mark.skipif(not MESHES.is_dir(), reason=f"there is no {MESHES}")

REYNOLDS = 10

INLET = {"type": "inlet", "speed": 1}
OUTLET = {"type": "outlet"}
WALL = {"type": "wall"}
SYMMETRY = {"type": "symmetry"}
STREAM = {"type": "inlet", "velocity": [1, 0, 0]}
LID = {"type": "wall", "velocity": [1, 0, 0]}


def shear(length):
    """For a mesh whose whole outside is one boundary."""
    return {"type": "inlet", "velocity": [f"y / {length}", 0, 0]}


def swirl(radius):
    return {"type": "wall", "velocity": [f"-y / {radius}", f"x / {radius}", 0]}


# For each mesh, the length in its Reynolds number and its boundary conditions.
FLOWS = {
    "ansa-naca-mixed-i8": (100, {
        "BC_z*": SYMMETRY, "BC_mantle_1": {"type": "inlet", "velocity": [0, 1, 0]},
        "BC_airfoil_1": WALL}),
    "ansa-poly-box-v42": (0.01, {"box_surfs": shear(0.01)}),
    "ansa-struct-20blocks-float32": (1000, {
        "BC_inflow": STREAM, "BC_mantel": STREAM, "BC_outflow": OUTLET, "BC_sphere": WALL}),
    "box-mixed-i8-hdf5": (0.01, {"box_surfs": shear(0.01)}),
    "cfx-piston-21-bases": (0.1, {"Open1": INLET, "Open2": OUTLET, "*": WALL}),
    "cfx-static-mixer-v12": (1, {"in?": INLET, "out": OUTLET, "StaticMixer Default": WALL}),
    "flame-2d-mixed-i8-vertex-bc": (0.0008, {
        "inlet*": INLET, "outlet*": OUTLET, "wall*": WALL, "symmetry*": SYMMETRY}),
    "flexi-hex-cylinder": (2000, {
        "BC_periodic*": SYMMETRY, "BC_wall*": SYMMETRY, "BC_inflow": INLET, "BC_outflow": OUTLET,
        "BC_cylinder*": WALL}),
    "gmsh-2d-2partitions": (2, {"L_4_14": INLET, "L_7_16": OUTLET, "*": WALL}),
    "hexpress-cone-parentdata": (25, {
        "IN": STREAM, "OUT": OUTLET, "WALL": WALL, "ROTSYM": SYMMETRY, "SYMAXIS": SYMMETRY}),
    "high-order-hexa27": (0.15, {"bc-1-wall": WALL, "bc-2-inflow": STREAM, "bc-3-outflow": OUTLET}),
    "hopr-sphere-3zones-unconnected": (1000, {
        "BC_inflow": STREAM, "BC_mantel": STREAM, "BC_outflow": OUTLET, "BC_sphere": WALL}),
    "hybrid-struct-plus-unstruct": (1, {
        "*inflow": INLET, "*outflow": OUTLET, "*wall": WALL, "*symm-[tz]*": SYMMETRY}),
    "icem-hex-duct-v23-vertex-bc": (100, {"*ENTREE*": INLET, "*SORTIE*": OUTLET, "*CURVES": WALL}),
    "icem-mixed-bend-elementlist": (1, {
        "INLET_2D": INLET, "OUTLET_2D": OUTLET, "SYMMETRY_2D": SYMMETRY, "WALL*": WALL}),
    "libtest-v30-hex-no-link-order": (8, {"Ilo": INLET, "Ihi": OUTLET, "Walls": WALL}),
    "maia-poly-periodic-v42": (1, {
        "amont": INLET, "aval": OUTLET, "wall": WALL, "top": SYMMETRY, "match?": SYMMETRY}),
    "maia-struct-2blocks-face-bc": (6, {"Left": INLET, "Right": OUTLET, "*": WALL}),
    "mshtocgns-2d-mixed-tiny": (1, {"North": LID, "*": WALL}),
    "mshtocgns-three-bases": (1, {"WEST": INLET, "EAST": OUTLET, "*": WALL}),
    "oneflow-2d-struct-4blocks-v44": (4, {"Zone0/BC1": INLET, "Zone3/BC1": OUTLET, "*": WALL}),
    "petsc-hex-no-face-sections": (18, {"unnamed": shear(18)}),
    "pointwise17-3zones-elementrange": (1, {
        "bc-inflow": INLET, "bc-outflow": OUTLET, "bc-symm-wall": WALL, "bc-symm-*": SYMMETRY}),
    "pointwise18-2d-tri-parents": (0.2, {"left": INLET, "right": OUTLET, "*": WALL}),
    "pointwise18-struct-self-connected": (0.5, {"dom-3": swirl(1), "*": WALL}),
    "poly-particles-v45-float32": (0.01, {"CYLINDER": {"type": "wall", "velocity": [0, 0, 1]},
                                          "*": WALL}),
    "salome-2d-4quads-groups": (1, {"Group_1": INLET, "Group_2": OUTLET, "Group_3": WALL}),
    "starccm-tet-blade-v43": (0.02, {"blade": WALL, "outlet": STREAM}),
    "starcd-pipe-v12-no-bc": (0.0254, {"unnamed": shear(0.15)}),
    "struct-5blocks-v11-no-bc": (200, {"unnamed": shear(300)}),
    "struct-nozzle-12blocks": (1, {
        "entree": INLET, "sortie": OUTLET, "sym?": SYMMETRY, "paroi?": WALL}),
}


def case_text(name):
    length, boundaries = FLOWS[name]
    tables = {
        "mesh": {"file": str(MESHES / f"{name}.cgns")},
        "fluid": {"kinematic_viscosity": length / REYNOLDS},
        **{f'boundary."{pattern}"': condition for pattern, condition in boundaries.items()},
    }
    return "".join(
        f"[{table}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        for table, keys in tables.items())


@pytest.mark.parametrize("name", FLOWS)
def test_a_slow_flow_converges_and_conserves_mass(work, name):
    work.write_case(case_text(name))
    work.run()
    summary = work.summary()
    assert summary["converged"]
    work.run("solver.acceleration=anderson", "solver.tolerance=1e-6", out="mixed")
    assert summary["kinetic_energy"] > 0
    assert summary["kinetic_energy"] == pytest.approx(
        work.summary("mixed")["kinetic_energy"], rel=1e-4)
    boundaries = summary["boundaries"].values()
    assert abs(sum(b["flow"] for b in boundaries)) < 1e-6 * sum(b["area"] for b in boundaries)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("name", ["icem-mixed-bend-elementlist", "cfx-static-mixer-v12"])
def test_flow_at_re_100_converges_and_conserves_mass(work, name, ranks):
    work.write_case(work.taiflow("init", MESHES / f"{name}.cgns").stdout)
    work.run("solver.max_iterations=1", status=3)
    trial = work.summary()
    viscosity = trial["settings"]["fluid"]["kinematic_viscosity"] * trial["reynolds"] / 100
    work.run(f"fluid.kinematic_viscosity={viscosity}", ranks=ranks)

    summary = work.summary()
    assert summary["reynolds"] == pytest.approx(100)
    boundaries = summary["boundaries"].values()
    inflow = sum(b["area"] for b in boundaries if b["type"] == "inlet")
    outflow = sum(b["flow"] for b in boundaries if b["type"] == "outlet")
    print(name, summary["iterations"], "cycles, imbalance", outflow / inflow - 1)
    assert outflow == pytest.approx(inflow, rel=summary["settings"]["solver"]["tolerance"])

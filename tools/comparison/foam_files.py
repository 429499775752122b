"""The dictionaries of an OpenFOAM case."""

from collections.abc import Mapping
from pathlib import Path

from .cases import MEAN_TEMPERATURE, PRANDTL, Boundary, Case, HeatedTuning, Start, Stepping, Tuning

Entries = Mapping[str, object]
Files = dict[str, dict[str, object]]  # By path.
PATCH_TYPES = {"wall": "wall", "inlet": "patch", "outlet": "patch", "symmetry": "empty"}
NEVER = 10**8
# The powers of mass, length, time and temperature, and the value at the start.
FIELDS = {"U": ("0 1 -1 0", "(0 0 0)"), "p": ("0 2 -2 0", 0), "p_rgh": ("0 2 -2 0", 0),
          "T": ("0 0 0 1", MEAN_TEMPERATURE), "alphat": ("0 2 -1 0", 0)}
DATUM: dict[str, object] = {"pRefCell": 0, "pRefValue": 0}
# Besides saving time, this mends conda-forge's v2412, whose 3D flows are else 3 to 4% out.
CACHE: Entries = {"cache": {"grad(U)": ""}}


def text_of(entries: Entries) -> str:
    return "".join(
        f"{key}\n{{\n{text_of(value)}}}\n" if isinstance(value, Mapping) else f"{key} {value};\n"
        for key, value in entries.items())


def figure_monitors(case: Case) -> Entries:
    """Function objects that print, after each iteration, the pressure on the inlet, the
    temperature of the cells at the hot wall, or the mean squared speed."""
    library = {"libs": "(fieldFunctionObjects)"}
    printed = {**library, "log": "yes", "writeFields": "no", "writeToFile": "no"}
    if case.is_heated:
        return {"figure": {**printed, "type": "volFieldValue", "regionType": "cellZone",
                           "name": "layer", "operation": "volAverage", "fields": "(T)"}}
    if case.is_duct:
        return {"figure": {**printed, "type": "surfaceFieldValue", "regionType": "patch",
                           "name": "inlet", "operation": "areaAverage", "fields": "(p)"}}
    return {
        "squaredSpeed": {**library, "type": "magSqr", "field": "U", "result": "squaredSpeed",
                         "writeControl": "none"},
        "figure": {**printed, "type": "volFieldValue", "operation": "volAverage",
                   "fields": "(squaredSpeed)"}}


def hot_layer(size: int) -> Files:
    zone = {"name": "layer", "type": "cellZoneSet", "action": "new", "source": "boxToCell",
            "min": "(0 0 0)", "max": f"({1 / size} 1 1)"}
    return {"system/topoSetDict": {"actions": f"({{{text_of(zone)}}})"}}


def figure_from(printed: float, case: Case, size: int) -> float:
    if case.is_heated:  # The gradient from the wall, at 1, to the cells half a spacing away.
        return (1 - printed) * 2 * size
    return printed if case.is_duct else printed / 2


def controls(application: str, steps: int, step: float = 1) -> dict[str, object]:
    return {
        "application": application, "startFrom": "startTime", "startTime": 0, "deltaT": step,
        "stopAt": "endTime", "endTime": steps * step, "runTimeModifiable": "no",
        "writeControl": "timeStep", "writeInterval": NEVER, "writeFormat": "binary",
        "writePrecision": 12}


def schemes(case: Case, in_time: bool = False, orthogonal: bool = False) -> dict[str, object]:
    convection = {"linear": "linear", "linear-upwind": "linearUpwind grad(U)"}[case.convection]
    divergence = f"Gauss {convection}" if in_time else f"bounded Gauss {convection}"
    normal_gradient = "orthogonal" if orthogonal else "corrected"
    return {
        # The 1 keeps all of the old flux in Rhie and Chow's term. Without it the pressure's
        # smoothing depends on the step, and the same error takes over twice the steps.
        "ddtSchemes": {"default": "backward 1" if in_time else "steadyState"},
        "interpolationSchemes": {"default": "linear"},
        "gradSchemes": {"default": "Gauss linear"},
        "snGradSchemes": {"default": normal_gradient},
        "laplacianSchemes": {"default": f"Gauss linear {normal_gradient}"},
        "divSchemes": {"default": "Gauss linear", "div(phi,U)": divergence,
                       "div(phi,T)": divergence}}


def sweeps(count: int) -> Entries:
    # A negative count means just so many sweeps, with no time spent on residuals.
    return {"solver": "smoothSolver", "smoother": "GaussSeidel", "nSweeps": -count}


def until(reduction: float) -> dict[str, object]:
    return {"relTol": reduction, "tolerance": 1e-12}


def transport_solver(reduction: float, by_krylov: bool) -> Entries:
    if by_krylov:
        return {"solver": "PBiCGStab", "preconditioner": "DILU", **until(reduction)}
    return {"solver": "smoothSolver", "smoother": "symGaussSeidel", **until(reduction)}


def pressure_solver(name: str, reduction: float) -> Entries:
    solver, inner = name.split()
    return {"solver": solver, "smoother" if solver == "GAMG" else "preconditioner": inner,
            **until(reduction)}


def steady_solvers(tuning: Tuning) -> dict[str, object]:
    return {
        '"p.*"': pressure_solver(f"GAMG {tuning.pressure_smoother}", tuning.pressure_reduction),
        "U": sweeps(tuning.momentum_sweeps) if tuning.momentum_sweeps
        else transport_solver(tuning.momentum_reduction, tuning.momentum_by_krylov)}


def condition(field: str, boundary: Boundary) -> Entries:
    if boundary.type == "symmetry":
        return {"type": "empty"}
    if field == "p_rgh":
        return {"type": "fixedFluxPressure", "value": "uniform 0"}
    velocity = "({} {} {})".format(*(boundary.velocity or (0, 0, 0)))
    is_outlet = boundary.type == "outlet"
    value = {"U": None if is_outlet else velocity, "p": 0 if is_outlet else None,
             "T": boundary.temperature}.get(field)
    if value is None:
        return {"type": "zeroGradient"}
    return {"type": "fixedValue", "value": f"uniform {value}"}


def fields_at_rest(case: Case, *names: str) -> Files:
    return {f"0/{name}": {
        "dimensions": f"[{FIELDS[name][0]} 0 0 0]", "internalField": f"uniform {FIELDS[name][1]}",
        "boundaryField": {patch: condition(name, b) for patch, b in case.boundaries.items()}}
        for name in names}


def fluid(case: Case, **more: object) -> Files:
    return {
        "constant/transportProperties": {
            "transportModel": "Newtonian", "nu": 1 / case.reynolds, **more},
        "constant/turbulenceProperties": {"simulationType": "laminar"}}


def steady_files(case: Case, tuning: Tuning, iterations: int = NEVER) -> Files:
    if isinstance(tuning, HeatedTuning):
        return heated_files(case, tuning, iterations)
    return {
        **fluid(case), **fields_at_rest(case, "U", "p"),
        "system/controlDict": controls("simpleFoam", iterations),
        "system/fvSchemes": schemes(case),
        "system/fvSolution": {
            "solvers": steady_solvers(tuning), "SIMPLE": DATUM | {"consistent": "yes"},
            "relaxationFactors": {"equations": {"U": tuning.relaxation}}, **CACHE}}


def heated_files(case: Case, tuning: HeatedTuning, iterations: int) -> Files:
    temperature = transport_solver(tuning.temperature_reduction, by_krylov=True)
    properties = fluid(case, beta=1, TRef=MEAN_TEMPERATURE, Pr=PRANDTL, Prt=1)
    return {
        **properties, **fields_at_rest(case, "U", "p_rgh", "T", "alphat"),
        "constant/g": {"dimensions": "[0 1 -2 0 0 0 0]", "value": "(0 -1 0)"},
        "system/controlDict": controls("buoyantBoussinesqSimpleFoam", iterations),
        "system/fvSchemes": schemes(case, orthogonal=True),
        "system/fvSolution": {
            "solvers": steady_solvers(tuning) | {"T": temperature},
            "SIMPLE": DATUM,
            "relaxationFactors": {
                "fields": {"p_rgh": tuning.pressure_relaxation},
                "equations": {"U": tuning.relaxation, "T": tuning.temperature_relaxation}},
            **CACHE}}


def transient_files(start: Start, stepping: Stepping) -> Files:
    """It writes the flow at the end."""
    application = "pimpleFoam" if stepping.outer_correctors else "icoFoam"
    correctors = DATUM | {"nCorrectors": stepping.correctors}
    return {
        **fluid(start.case), **fields_at_rest(start.case, "U", "p"),
        "system/controlDict": controls(application, stepping.steps, start.end / stepping.steps) | {
            "writeInterval": stepping.steps},
        "system/fvSchemes": schemes(start.case, in_time=True, orthogonal=True),
        "system/fvSolution": {
            "solvers": {
                "p": pressure_solver(stepping.pressure_solver, stepping.pressure_reduction),
                "pFinal": pressure_solver(
                    stepping.pressure_solver, stepping.last_pressure_reduction),
                '"U.*"': sweeps(stepping.momentum_sweeps) if stepping.momentum_sweeps
                else transport_solver(0.1, by_krylov=True)},
            "PISO": correctors,
            "PIMPLE": correctors | {"nOuterCorrectors": stepping.outer_correctors or 1}, **CACHE}}


def write_case(folder: Path, files: Files, ranks: int = 1) -> None:
    """All but the mesh."""
    parts: Files = {"system/decomposeParDict": {"method": "scotch", "numberOfSubdomains": ranks}}
    for name, entries in (files | parts).items():
        path = folder / name
        kind = {"U": "volVectorField", "g": "uniformDimensionedVectorField"}.get(
            path.name, "volScalarField" if path.name in FIELDS else "dictionary")
        header = {"version": "2.0", "format": "ascii", "class": kind, "object": path.name}
        path.parent.mkdir(exist_ok=True)
        path.write_text(text_of({"FoamFile": header, **entries}))

taiflow_library(solver)
taiflow_compile_together(taiflow_solver case report results run)
target_link_libraries(taiflow_solver
  PUBLIC taiflow::mesh taiflow::linalg nlohmann_json::nlohmann_json
  PRIVATE HDF5::HDF5 muparser::muparser pugixml::pugixml tomlplusplus::tomlplusplus)

taiflow_kernels(taiflow_solver solver/kernels/balance.h BalanceKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/correction.h CorrectionKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/flux.h FluxKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/forces.h ForceKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/gradient.h GradientKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/levels.h LevelKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/mixing.h MixingKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/openings.h OpeningKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/periodic.h PeriodicKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/prediction.h PredictionKernels float)
taiflow_kernels(taiflow_solver solver/kernels/scalar.h ScalarKernels float double)
taiflow_kernels(taiflow_solver solver/kernels/stepping.h SteppingKernels float double)
target_compile_definitions(taiflow_solver PUBLIC TAIFLOW_VERSION="${PROJECT_VERSION}")

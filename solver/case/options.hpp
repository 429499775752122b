#pragma once

#include <string>
#include <vector>

#include "solver/case/binding.hpp"
#include "solver/case/case.hpp"

namespace taiflow {

constexpr bool must_be_given = true;
constexpr NumberRange above_zero{0};
constexpr NumberRange zero_to_one{0, 1};
constexpr int max_iteration_count = 1'000'000'000;

/// One key of the case file. Its default is what its variable holds before the file is read.
struct CaseOption {
  std::string key;
  OptionBinding binding;
  std::string help;
  std::string example{};  ///< In TOML, for an option without a default.
  bool required = false;
};

struct OptionTable {
  std::string name;  ///< As between the brackets: "solver.pressure".
  std::vector<CaseOption> options;
  bool is_a_switch = false;  ///< Whether its mere presence changes the case.
};

/// The tables that a case has one of, bound to the members of `setup`. [time] is among them only
/// if `setup` has it.
std::vector<OptionTable> single_tables(Case& setup);

std::vector<CaseOption> make_solver_options(FlowSettings& flow);
std::vector<CaseOption> make_pressure_options(PressureSettings& pressure);
std::vector<CaseOption> make_time_options(TimeSettings& time);

const Choices<BoundaryKind>& boundary_kinds();
const std::string& name_of(BoundaryKind kind);
CaseOption boundary_type_option(BoundaryCondition& condition);
/// `type`, and the keys that belong to the type that `condition` has now.
OptionTable boundary_table(BoundaryCondition& condition);
/// On a wall: the value, the flux, the transfer coefficient and the ambient value, in that order.
std::vector<CaseOption> scalar_options(ScalarOnBoundary& scalar, const std::string& name,
                                       BoundaryKind kind);

OptionTable scalar_table(ScalarRequest& scalar);
OptionTable sample_table(SampleRequest& sample);
OptionTable sections_table(SectionRequest& sections);

/// Every option that has a value, laid out as in a case file.
Json settings_in_force(Case setup);

}  // namespace taiflow

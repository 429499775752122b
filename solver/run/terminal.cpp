#include "solver/run/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>

#include "manycore/host/threads.hpp"
#include "solver/case/options.hpp"
#include "solver/results/coefficients.hpp"

namespace taiflow {
namespace {

std::string time_text(const RunSummary& run) {
  if (!run.setup.time) return "";
  const TimeSettings& time = *run.setup.time;
  return fmt::format(
      "  time      to {:g} s, {}\n", time.end,
      time.step ? fmt::format("in steps of {:g} s", *time.step)
                : fmt::format("at a tolerance of {:g} and a Courant number of at most {:g}",
                              time.tolerance, time.courant));
}

/// The first ten, then every tenth up to 100, every hundredth up to 1000, and so on.
bool is_round(int iteration) {
  while (iteration % 10 == 0) iteration /= 10;
  return iteration < 10;
}

}  // namespace

void print_once(const Communicator& ranks, const std::string& text) {
  if (ranks.is_root()) std::cout << text << std::flush;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 &&
           (std::isalnum(letter) != 0 || std::strchr("_-+./:,=", letter) != nullptr);
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string notes_text(const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += "Note: " + note + "\n";
  return text;
}

std::string setup_text(const RunSummary& run) {
  const Json solver = settings_in_force(run.setup)["solver"];
  const auto word = [&](const char* key) { return solver[key].get<std::string>(); };
  const References scales = references_of(run);
  const bool is_guess = run.scales.is_guess && !run.setup.reference.speed;
  return fmt::format(
      "taiflow {}: {}\n"
      "  mesh      {}: {} cells in {}D, {} boundaries\n"
      "  machine   {} rank{}{}, {} back end\n"
      "  flow      Reynolds number {:.4g}{}, from a speed of {:.4g} m/s and a length of {:.4g} m,\n"
      "            which is {}\n"
      "  method    {}, {} convection, acceleration: {}, tolerance {:g}\n"
      "  levels    {} cells\n{}",
      TAIFLOW_VERSION, run.setup.path, run.setup.mesh.name(), run.level_sizes.front(),
      run.dimension, run.patch_names.size(), run.ranks, run.ranks == 1 ? "" : "s",
      thread_count() == 1 ? "" : fmt::format(" of {} threads", thread_count()),
      name_of(run.backend), scales.reynolds, is_guess ? " at a guess" : "", scales.speed,
      scales.length, describe_reference_length(run), word("algorithm"), word("convection"),
      word("acceleration"), run.setup.solver.tolerance, fmt::join(run.level_sizes, ", "),
      time_text(run) + notes_text(run.notes));
}

ProgressTable::ProgressTable(const RunSummary& run, const Communicator& ranks)
    : run_(run), ranks_(ranks) {
  const std::string middle =
      run.setup.time
          ? fmt::format("{:>11} {:>10} {:>8} {:>10}", "time", "time step", "Courant", "iterations")
          : fmt::format("{:>10} {:>10}{}", "momentum", "continuity",
                        run.scalar_names.empty() ? "" : "    scalars");
  print_once(ranks_, fmt::format("\n{:>11} {:>10} {} {:>15} {:>15}\n", run.step_name(), "seconds",
                                 middle, "kinetic energy", "pressure steps"));
}

void ProgressTable::add_row(bool is_last) {
  const FlowProgress& last = run_.last;
  const double seconds = run_.seconds.latest_step;
  const double longest_silence = std::clamp(0.05 * seconds, 2.0, 60.0);
  if (!is_last && !is_round(run_.iterations) && last.note.empty() &&
      seconds < last_shown_ + longest_silence) {
    return;
  }
  last_shown_ = seconds;
  const Residuals& residuals = last.residuals;
  const std::string middle =
      run_.setup.time
          ? fmt::format("{:>11.6g} {:>10.3g} {:>8.3g} {:>10}", last.time, last.step, last.courant,
                        last.iterations)
          : fmt::format(
                "{:>10.2e} {:>10.2e}{}", residuals.momentum, residuals.continuity,
                run_.scalar_names.empty() ? "" : fmt::format(" {:>10.2e}", residuals.scalars));
  print_once(ranks_, fmt::format("{:>11} {:>10.3f} {} {:>15.8g} {:>15}\n", run_.iterations, seconds,
                                 middle, last.kinetic_energy, last.pressure_iterations));
  if (!last.note.empty()) print_once(ranks_, notes_text({last.note}));
}

}  // namespace taiflow

#include "manycore/machine/machine.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "generated/machine_files.hpp"

namespace taiflow {
namespace {

struct Constant {
  std::string_view key;
  double Machine::* member;
  double least = 1e-3;
  double most = 1e6;
};

std::vector<Constant> constants_of(const Machine& machine) {
#define NAMED(member) #member, &Machine::member
  std::vector<Constant> constants{{NAMED(clock_gigahertz)},
                                  {NAMED(ldm_bytes), 32768, Machine::most_ldm_bytes},
                                  {NAMED(dma_get_gigabytes_a_second)},
                                  {NAMED(dma_put_gigabytes_a_second)},
                                  {NAMED(dma_ragged_put_nanoseconds), 0},
                                  {NAMED(dma_shortest_nanoseconds)},
                                  {NAMED(dma_latency_nanoseconds)},
                                  {NAMED(ldm_access_cycles)},
                                  {NAMED(ldm_scalar_load_cycles)},
                                  {NAMED(lane_operation_cycles)},
                                  {NAMED(division_cycles)},
                                  {NAMED(direct_access_cycles)},
                                  {NAMED(message_latency_cycles)},
                                  {NAMED(message_bytes_a_cycle)},
                                  {NAMED(barrier_cycles)},
                                  {NAMED(spawn_microseconds)},
                                  {NAMED(mpe_gigabytes_a_second)},
                                  {NAMED(mpe_indexed_access_nanoseconds)},
                                  {NAMED(network_latency_microseconds)},
                                  {NAMED(network_gigabytes_a_second)}};
  if (!machine.has_rma) {
    constants.insert(constants.end(), {{NAMED(send_depth), 0, 7}, {NAMED(receive_depth), 1, 8}});
  }
#undef NAMED
  return constants;
}

std::string text_of(const std::string& name_or_path) {
  if (name_or_path == "sw26010") return sw26010_file;
  if (name_or_path == "sw26010-pro") return sw26010_pro_file;
  constexpr std::size_t longest = 1 << 16;
  std::string text(longest, '\0');
  std::ifstream file(name_or_path, std::ios::binary);
  text.resize(file.read(text.data(), longest).gcount());
  if (text.empty() || text.size() == longest) {
    throw std::invalid_argument(fmt::format(
        "{} is no machine file. Give sw26010, sw26010-pro or the path of one.", name_or_path));
  }
  return text;
}

std::deque<Machine>& machines_used() {
  static std::deque<Machine> machines;
  return machines;
}

}  // namespace

Machine Machine::read(const std::string& name_or_path) {
  const auto refuse = [&](const toml::source_region& place, const std::string& cause) {
    throw std::invalid_argument(fmt::format("{}:{}: {}", name_or_path, place.begin.line, cause));
  };
  Machine machine;
  machine.text = text_of(name_or_path);
  toml::table file;
  try {
    file = toml::parse(machine.text);
  } catch (const toml::parse_error& error) {
    refuse(error.source(), std::string(error.description()));
  }
  const auto place_of = [&](std::string_view key) {
    return file.contains(key) ? file.at(key).source() : file.source();
  };

  machine.name = file["name"].value_or(name_or_path);
  machine.has_rma = file["between_cpes"] == "rma";
  if (!machine.has_rma && file["between_cpes"] != "register messages") {
    refuse(place_of("between_cpes"), R"(between_cpes must be "register messages" or "rma".)");
  }
  file.erase("name");
  file.erase("between_cpes");
  for (const Constant& constant : constants_of(machine)) {
    const double value = file[constant.key]["value"].value_or(-1.0);
    if (!(value >= constant.least && value <= constant.most) ||
        !file[constant.key]["source"].is_string()) {
      refuse(place_of(constant.key),
             fmt::format(
                 R"({} must be given as {{ value = V, source = "..." }}, with V from {} to {}.)",
                 constant.key, constant.least, constant.most));
    }
    machine.*constant.member = value;
    file.erase(constant.key);
  }
  for (const auto& [key, node] : file) {
    refuse(node.source(), fmt::format("{} is no constant of this machine; remove it.", key.str()));
  }
  return machine;
}

std::string Machine::rewritten(const std::map<std::string, double>& values,
                               const std::string& source) const {
  toml::table file = toml::parse(text);
  for (const auto& [key, value] : values) {
    toml::table constant{{"value", value}, {"source", source}};
    constant.is_inline(true);
    file.insert_or_assign(key, constant);
  }
  std::ostringstream written;
  written << file << "\n";
  return written.str();
}

double Machine::transfer_seconds(std::uintptr_t address, std::size_t bytes, bool is_put) const {
  const std::size_t lines = (address % line_bytes + bytes - 1) / line_bytes + 1;
  const int ragged_ends = static_cast<int>(address % line_bytes != 0) +
                          static_cast<int>((address + bytes) % line_bytes != 0);
  const auto moved = static_cast<double>(lines * line_bytes);
  const double nanoseconds =
      is_put ? moved / dma_put_gigabytes_a_second +
                   dma_ragged_put_nanoseconds * std::min<double>(ragged_ends, lines)
             : moved / dma_get_gigabytes_a_second;
  return 1e-9 * std::max(nanoseconds, dma_shortest_nanoseconds);
}

double Machine::mpe_seconds(double bytes, double indexed_accesses) const {
  return 1e-9 *
         (bytes / mpe_gigabytes_a_second + indexed_accesses * mpe_indexed_access_nanoseconds);
}

const Machine& machine_in_use() {
  if (machines_used().empty()) {
    const char* const named = std::getenv("TAIFLOW_MACHINE");
    const std::string built_for(hardware_of_the_build.empty() ? "sw26010" : hardware_of_the_build);
    use_machine(Machine::read(named != nullptr && *named != '\0' ? named : built_for));
  }
  return machines_used().back();
}

void use_machine(Machine machine) {
  if (!hardware_of_the_build.empty()) {
    const Machine chip = Machine::read(std::string(hardware_of_the_build));
    if (machine.has_rma != chip.has_rma || machine.ldm_bytes > chip.ldm_bytes) {
      throw std::invalid_argument(
          fmt::format("this program is built for the {}, and cannot run plans for {}.", chip.name,
                      machine.name));
    }
  }
  machines_used().push_back(std::move(machine));
}

}  // namespace taiflow

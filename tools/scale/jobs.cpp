#include "tools/scale/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mpi.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <iostream>
#include <set>

#include "manycore/ranks/failure.hpp"
#include "solver/run/terminal.hpp"

namespace taiflow {
namespace {

struct Scheduler {
  const char* name;
  const char* launcher;   ///< Empty for mpirun.
  const char* directive;  ///< Empty if the launcher itself queues a run and takes the options.
  std::vector<const char*> request;
  const char* submission;
};

const Scheduler& no_scheduler() {
  static const Scheduler none{"", "", "", {}, ""};
  return none;
}

const std::vector<Scheduler>& schedulers() {
  static const std::vector<Scheduler> all{
      {"slurm",
       "srun -n {ranks} -c {threads}",
       "#SBATCH",
       {"--job-name=taiflow-{ranks}", "--ntasks={ranks}", "--cpus-per-task={threads}"},
       "sbatch job.sh"},
      {"bsub",
       "bsub -b -J taiflow-{ranks} -n {ranks} -cgsp 64 -host_stack 256 -share_size 6000",
       "",
       {},
       "sh job.sh"},
      {"lsf", "", "#BSUB", {"-J taiflow-{ranks}", "-n {cores}", "-o job.log"}, "bsub < job.sh"}};
  return all;
}

const Scheduler& scheduler_of(const Launch& launch) {
  for (const Scheduler& scheduler : schedulers()) {
    if (launch.scheduler == scheduler.name) return scheduler;
  }
  return no_scheduler();
}

std::string launcher_of(const Launch& launch, int threads) {
  if (!launch.launcher.empty()) return launch.launcher;
  const char* const usual = scheduler_of(launch).launcher;
  if (*usual != '\0') return usual;
#ifdef OPEN_MPI
  // Left alone, it confines each of a few ranks to one core.
  constexpr const char* for_threads = " --map-by slot:pe={threads}";
#else
  constexpr const char* for_threads = "";
#endif
  return std::string("mpirun -n {ranks}") + (threads > 1 ? for_threads : "");
}

std::string filled_in(std::string text, int ranks, int threads) {
  for (const auto& [blank, number] : {std::pair{"{ranks}", GlobalId{ranks}},
                                      {"{threads}", threads},
                                      {"{cores}", GlobalId{ranks} * threads}}) {
    for (std::size_t at = 0; (at = text.find(blank, at)) != std::string::npos;) {
      text.replace(at, std::strlen(blank), std::to_string(number));
    }
  }
  return text;
}

/// The line for the shell that starts one run.
std::string run_line(const Study& study, const Launch& launch, const ResultFolder& folder,
                     int ranks, int repeat) {
  const Scheduler& scheduler = scheduler_of(launch);
  const bool launcher_queues = !launch.scheduler.empty() && *scheduler.directive == '\0';
  const std::string log = shell_word(absolute(folder.path_of(log_file(ranks, repeat))));
  std::string line = launcher_of(launch, study.threads);
  for (const std::string& option : launch.job_options) line += launcher_queues ? " " + option : "";
  line = filled_in(line, ranks, study.threads) + (launcher_queues ? " -o " + log : "");
  for (const std::string& word : launch.command(ranks)) line += " " + shell_word(word);
  line += " --out " + shell_word(absolute(folder.path_of(run_folder(ranks, repeat))));
  return launcher_queues ? line : line + " < /dev/null > " + log + " 2>&1";
}

std::string job_script(const Study& study, const Launch& launch, const ResultFolder& folder,
                       int ranks) {
  const Scheduler& scheduler = scheduler_of(launch);
  std::string script = "#!/bin/sh\n";
  if (*scheduler.directive != '\0') {
    std::vector<std::string> options(scheduler.request.begin(), scheduler.request.end());
    options.insert(options.end(), launch.job_options.begin(), launch.job_options.end());
    for (const std::string& option : options) {
      script +=
          fmt::format("{} {}\n", scheduler.directive, filled_in(option, ranks, study.threads));
    }
  }
  script += "cd " + shell_word(absolute("")) + " || exit\n";
  for (int repeat = 1; repeat <= study.repeats; ++repeat) {
    // Status 3 is that of a run that ends unconverged, as one of fixed work does.
    script += run_line(study, launch, folder, ranks, repeat) + " || [ $? = 3 ] || exit\n";
  }
  return script;
}

/// Returns the exit status, or as a shell does 128 and the signal.
int run_in_shell(std::string line) {
  std::cout.flush();
  std::string shell = "sh", option = "-c";
  const std::array<char*, 4> arguments{shell.data(), option.data(), line.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) < 0) {
    throw Failure("cannot start /bin/sh.");
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Its lines from taiflow's own message on, or else its last ones, indented.
std::string end_of_log(const std::string& path) {
  constexpr std::ptrdiff_t most_lines = 12;
  const std::string own_prefix = "taiflow: ";
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.find_first_not_of("- ") != std::string::npos) lines.push_back(line);
  }
  auto first = std::find_if(lines.begin(), lines.end(), [&](const std::string& line) {
    return line.rfind(own_prefix, 0) == 0;
  });
  if (first != lines.end()) {
    first->erase(0, own_prefix.size());
  } else {
    first -= std::min(most_lines, lines.end() - lines.begin());
  }
  const auto last = first + std::min(most_lines, lines.end() - first);
  return first == last ? "" : fmt::format("\n  | {}", fmt::join(first, last, "\n  | "));
}

}  // namespace

std::vector<std::string> scheduler_names() {
  std::vector<std::string> names;
  for (const Scheduler& scheduler : schedulers()) names.emplace_back(scheduler.name);
  return names;
}

void check_launch(const Launch& launch) {
  if (!launch.launcher.empty() && launch.launcher.find("{ranks}") == std::string::npos) {
    throw InputError(
        "--launcher must say where the number of ranks goes, as in \"mpirun -n {ranks}\".");
  }
  const auto has_lines = [](const std::string& text) {
    return text.find_first_of("\r\n") != std::string::npos;
  };
  if (has_lines(launch.launcher)) throw InputError("--launcher must be one line.");
  if (std::any_of(launch.job_options.begin(), launch.job_options.end(), has_lines)) {
    throw InputError("--job-option must be one line. Repeat it for more.");
  }
}

std::string run_study(const Study& study, const Launch& launch, const ResultFolder& folder) {
  constexpr int bad_input = 2;
  std::set<int> failed;
  std::string first_failure;
  for (int repeat = 1; repeat <= study.repeats; ++repeat) {
    for (const int ranks : study.ranks) {
      if (failed.count(ranks) > 0) continue;
      std::cout << fmt::format("Run {} of {} on {} rank{}\n", repeat, study.repeats, ranks,
                               ranks == 1 ? "" : "s");
      const int status = run_in_shell(run_line(study, launch, folder, ranks, repeat));
      if (exists(folder.path_of(run_folder(ranks, repeat)) + "/" + summary_file)) continue;

      const std::string log = folder.path_of(log_file(ranks, repeat));
      const std::string failure =
          fmt::format("a run ended with status {} and left no results. From {}:{}", status, log,
                      end_of_log(log));
      if (status == bad_input && repeat == 1 && ranks == study.ranks.front()) {
        throw InputError(failure);
      }
      if (failed.empty()) first_failure = failure;
      failed.insert(ranks);
    }
  }
  return first_failure;
}

std::string write_jobs(const Study& study, const Launch& launch, const ResultFolder& folder) {
  std::string submission = "#!/bin/sh\n";
  for (const int ranks : study.ranks) {
    folder.write_text(point_folder(ranks) + "/job.sh",
                      [&] { return job_script(study, launch, folder, ranks); });
    submission += fmt::format("(cd {} && {}) || exit\n",
                              shell_word(absolute(folder.path_of(point_folder(ranks)))),
                              scheduler_of(launch).submission);
  }
  folder.write_text("submit.sh", [&] { return submission; });
  return folder.path_of("submit.sh");
}

void submit_jobs(const std::string& script) {
  const int status = run_in_shell("sh " + shell_word(absolute(script)));
  if (status != 0) {
    throw Failure(
        fmt::format("{} ended with status {}. It has a line for each job.", script, status));
  }
}

}  // namespace taiflow

// Stands in for the program in a package, and becomes the fastest build that the processor can run.
#include <cpuid.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <string>

namespace {

bool leaf_has(unsigned leaf, unsigned bits_of_ecx) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bits_of_ecx) == bits_of_ecx;
}

/// Feature by feature, since only the newer compilers know the levels by name.
const char* best_level() {
  const bool has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                      leaf_has(1, bit_SSE4_2 | bit_POPCNT | bit_F16C | bit_MOVBE) &&
                      leaf_has(0x80000001, bit_LZCNT);
  const bool has_v4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
  return !has_v3 ? "portable" : has_v4 ? "x86-64-v4" : "x86-64-v3";
}

}  // namespace

int main(int /*argc*/, char** argv) {
  std::array<char, PATH_MAX> own{};
  if (readlink("/proc/self/exe", own.data(), own.size() - 1) > 0) {
    const std::string path = own.data();
    const std::string build =
        path.substr(0, path.rfind('/')) + "/../libexec/taiflow/" + best_level() + "/taiflow";
    execv(build.c_str(), argv);
  }
  std::perror("taiflow: cannot start its build in libexec/taiflow; install the package again");
  return 1;
}

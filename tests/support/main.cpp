#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "manycore/ranks/communicator.hpp"

int main(int argc, char** argv) {
  const taiflow::MpiRuntime runtime;
  return Catch::Session().run(argc, argv);
}

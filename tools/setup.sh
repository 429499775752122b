# shellcheck shell=bash
# What the scripts share: the Debian packages, the build and the run of the tests.
# shellcheck disable=SC2034

source tools/toolchain.sh

build_packages=(
  g++ cmake ninja-build openmpi-bin libopenmpi-dev libhdf5-openmpi-dev libcgns-dev libmetis-dev
  libboost-context-dev libcli11-dev libfmt-dev libmuparser-dev libpugixml-dev libtomlplusplus-dev
  nlohmann-json3-dev
)
# ParaView's build of VTK, because python3-vtk9 has no XDMF reader.
test_packages=(
  catch2 cgns-convert chromium gmsh libgl1-mesa-dri python3-h5py python3-matplotlib python3-numpy
  python3-paraview python3-pytest python3-scipy xauth xvfb
)
check_packages=(clang-format-22 clang-tidy-22 flake8 git mypy shellcheck)
sanitizer_packages=(clang-22 libclang-rt-22-dev libomp-22-dev llvm-22)

# Installs those of the named packages that are missing. Where it cannot, it names them.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. If the next step fails, install its equivalents of:"
    echo "  $*"
    return
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ ^installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  "${apt[@]}" update || echo "Going on with the package lists as they are."
  if ! "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" >/dev/null; then
    echo "Could not install them. Have an administrator run this, and then try again:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    return 1
  fi
}

# build PRESET [OPTION]...: the options go to CMake's configure step.
build() {
  select_toolchain || return
  cmake --log-level=WARNING --preset "$@"
  cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# run_tests FOLDER [OPTION]...: the options go to ctest.
run_tests() {
  ctest --output-on-failure --no-tests=error --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" \
    --test-dir "$@"
}

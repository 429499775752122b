# shellcheck shell=bash
# Puts GCC 16 and CMake 4.4 first on the path, from conda-forge where the system's are older.

min_gcc_version=16
min_cmake_version=4.4
toolchain_directory=${XDG_CACHE_HOME:-$HOME/.cache}/taiflow

# is_version_at_least MINIMUM VERSION: false if VERSION is empty.
is_version_at_least() {
  [[ -n $2 ]] && printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort
}

# get_gcc_version COMMAND and get_cmake_version print nothing if the program is missing.
get_gcc_version() {
  "$1" -dumpfullversion 2>/dev/null || true
}

get_cmake_version() {
  cmake --version 2>/dev/null | sed -n '1s/^cmake version //p' || true
}

# install_conda_package NAME SPECIFICATION FOUND_VERSION: into $toolchain_directory/NAME, once.
install_conda_package() {
  local prefix=$toolchain_directory/$1
  [[ ! -f $prefix/.installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    cat >&2 <<END
taiflow needs GCC $min_gcc_version and CMake $min_cmake_version or later. This system's ${1%-*} is ${3:-missing}.
Put a newer one first on PATH, or install micromamba, with which this script fetches it from
conda-forge into $toolchain_directory. See docs/install.md.
END
    return 1
  fi
  echo "This system's ${1%-*} is ${3:-missing}. Installing $2 from conda-forge into $prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$2" &&
    touch "$prefix/.installed"
}

# write_gcc_wrappers PREFIX: makes conda-forge's GCC use the system's headers and libraries, and its
# own C++ runtime. A program with that linked in, as in the package, gets no path into PREFIX.
write_gcc_wrappers() {
  local name architecture
  architecture=$(uname -m)
  local libraries=/usr/lib/$architecture-linux-gnu
  rm -f "$1"/lib/gcc/*/*/specs # It differs from the built-in one by adding that path to every link.
  mkdir -p "$1/wrappers"
  for name in cc c++ gcc g++; do
    cat >"$1/wrappers/$name" <<END
#!/bin/sh
case " \$* " in *" -static-libstdc++ "*) ;; *) set -- "-Wl,-rpath,$1/lib" "\$@" ;; esac
exec "$1/bin/$architecture-conda-linux-gnu-$name" --sysroot=/ -B$libraries \\
  -idirafter /usr/include/$architecture-linux-gnu -Wl,-rpath-link,$libraries "\$@"
END
    chmod +x "$1/wrappers/$name"
  done
}

# A compiler that $CXX names is left for CMake to check.
select_gcc() {
  local version prefix=$toolchain_directory/gcc-$min_gcc_version
  version=$(get_gcc_version c++)
  if [[ -n ${CXX:-} ]] || is_version_at_least $min_gcc_version "$version"; then return; fi
  if command -v g++-$min_gcc_version >/dev/null; then
    export CC=gcc-$min_gcc_version CXX=g++-$min_gcc_version
    return
  fi
  local platform=linux-64
  [[ $(uname -m) == x86_64 ]] || platform=linux-$(uname -m)
  install_conda_package "${prefix##*/}" "gxx_impl_$platform=$min_gcc_version" "$version" || return
  write_gcc_wrappers "$prefix"
  PATH=$prefix/wrappers:$PATH
}

select_cmake() {
  local version prefix=$toolchain_directory/cmake-$min_cmake_version
  version=$(get_cmake_version)
  if is_version_at_least $min_cmake_version "$version"; then return; fi
  install_conda_package "${prefix##*/}" "cmake=$min_cmake_version" "$version" || return
  # Only these go on the path: the environment has other programs, which would hide the system's.
  mkdir -p "$prefix/wrappers/bin"
  ln -sf "$prefix"/bin/{cmake,cpack,ctest} "$prefix/wrappers/bin"
  PATH=$prefix/wrappers/bin:$PATH
}

select_toolchain() {
  select_gcc && select_cmake
}

# What the scripts share: installing packages, and building.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
as_root=()
((EUID == 0)) || as_root=(sudo)

library_packages=(g++ cmake ninja-build libopencv-imgproc-dev libopencv-imgcodecs-dev libhwy-dev
  opencl-c-headers)
tool_packages=(libvips-dev libcli11-dev pkg-config)
development_packages=(libgtest-dev libgmock-dev libbenchmark-dev)
# OpenCL on the CPU, so that the kernels run with no GPU. PoCL does not bring the loader with it.
opencl_packages=(pocl-opencl-icd ocl-icd-libopencl1)

# Saving a program in OpenCV's cache makes PoCL compile it twice, and PoCL has a cache of its own.
testing_environment=(env OPENCV_OPENCL_CACHE_ENABLE=0)

# Installs those of the named Debian packages that are missing.
require() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Configures with the tests and benchmarks ON or OFF, and with any further CMake arguments.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" --log-level=WARNING \
    -DOCLFILTERS_BUILD_TESTS="$1" -DOCLFILTERS_BUILD_PERF="$1" -DOCLFILTERS_BUILD_SAMPLES=ON "${@:2}"
}

# OpenCV takes a GPU by itself, but a CPU device only when told to.
choose_device() {
  if [[ -z ${OPENCV_OPENCL_DEVICE:-} ]] && ! "$build/bin/example_oclfilters_devices" >/dev/null; then
    export OPENCV_OPENCL_DEVICE=:CPU:
  fi
}

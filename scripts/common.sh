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

mypy=mypy==1.18.2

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

# Unpacks Debian's packages for a release and an architecture into a folder. Arguments go on to
# mmdebstrap.
fetch_debian() {
  local release=$1 folder=$2
  require mmdebstrap
  [[ ! -d $folder ]] || return 0
  mkdir -p "${folder%/*}"
  "${as_root[@]}" rm -rf "$folder.partial"
  "${as_root[@]}" mmdebstrap --quiet "${@:3}" "$release" "$folder.partial" http://deb.debian.org/debian
  "${as_root[@]}" mv "$folder.partial" "$folder"
}

# Unpacks the source archive at a URL into a folder, if its SHA-256 is this one.
fetch_source() {
  local url=$1 hash=$2 folder=$3
  require curl
  [[ ! -d $folder ]] || return 0
  mkdir -p "$folder.partial"
  curl --fail --silent --show-error --location --output "$folder.tar.gz" "$url"
  sha256sum --check --quiet <<<"$hash $folder.tar.gz"
  tar --extract --strip-components 1 --file "$folder.tar.gz" --directory "$folder.partial"
  mv "$folder.partial" "$folder"
}

# Builds a CMake project's source in a folder, and installs it in a prefix. Arguments go on to CMake.
install_project() {
  local source=$1 folder=$2 prefix=$3
  cmake -G Ninja -S "$source" -B "$folder" --log-level=ERROR -Wno-dev -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_MESSAGE=NEVER "${@:4}"
  cmake --build "$folder" --target install
}

# Installs OpenCV 4.14 or 5.1, with OpenCL, in the prefix $2/prefix. Arguments go on to CMake.
install_opencv() {
  local files=https://files.pythonhosted.org/packages source=$root/build/sources/opencv-$1
  case $1 in
    4.14) fetch_source "$files/67/8a/51ff1c6287be0b6cd3070cf095875da4ff7d6eda38507e6ada5608786a78/opencv_python_headless-4.14.0.94.tar.gz" \
      4afa2ea1214453648be88259f035712454faa9039b686de7753569ba8eec1577 "$source" ;;
    5.1) fetch_source "$files/6b/51/33b8c7255f3bdd920d6238aa478faf1e2136d5a51f17d826c13902ca7195/opencv_python_headless-5.1.0.95.tar.gz" \
      9002add14b121b9a0d64dcaff48e5cac69a7987efcf2847f7db075c2d3b9633b "$source" ;;
  esac
  # Its own speed does not matter here.
  install_project "$source/opencv" "$2/opencv" "$2/prefix" -C "$root/cmake/SmallOpenCV.cmake" \
    -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' "${@:3}"
}

# Builds the library and oclfilters_self_test alone, in $build. Arguments go on to CMake.
build_self_test() {
  configure OFF -DOCLFILTERS_BUILD_SAMPLES=OFF -DOCLFILTERS_WERROR="${OCLFILTERS_WERROR:-OFF}" "$@"
  cmake --build "$build" --target oclfilters_self_test
}

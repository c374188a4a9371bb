#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'USAGE'
Usage: ./build.sh COMMAND

  demo                  build the example, print the PCA of Fisher's Iris, and write its report
  test [CTEST FLAGS]    build and run the tests
  browser               test the HTML reports in a headless Chromium
  sanitize [FLAGS]      run the library's tests and the fuzzers, built by Clang with sanitizers
  install PREFIX        install the library and the paraxis program
  wheel                 build the Python package as a wheel, in build/wheel
  package [FLAGS]       pack them as a .tar.gz, or with -G DEB as a .deb
  bench-python [FLAGS]  time the Python package beside C++ and scikit-learn
  bench-calls [FLAGS]   time every public call beside its peers, from Python, C++ and the program
  bench [FLAGS]         time paraxis beside its peers, and write the scoreboard; try --quick or --filter REGEX
  docs                  regenerate the API reference in docs/api from the headers' comments
  lint                  run clang-format, clang-tidy, ruff and mypy
  tools                 install the packages of test, browser, sanitize, docs and lint, and do nothing else

On Debian and Ubuntu, each command first installs the packages that it lacks. Builds go under build/.

  PARAXIS_CUDA=OFF      leave out the CUDA part, which is otherwise built wherever nvcc exists
  PARAXIS_JOBS=N        run N jobs at a time, and not one on every core
USAGE
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
jobs=${PARAXIS_JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

library_packages=(g++ cmake make ninja-build libeigen3-dev libboost-dev)
program_packages=(libboost-iostreams-dev libcsv-dev libjpeg-dev libpng-dev libzip-dev zlib1g-dev libcli11-dev
  nlohmann-json3-dev libopenmpi-dev openmpi-bin)
wheel_packages=(nlohmann-json3-dev zlib1g-dev python3 python3-dev python3-venv)
test_packages=(catch2 libstb-dev git python3 python3-venv librsvg2-bin)
docs_packages=(doxygen python3)
sanitize_packages=(clang libclang-rt-dev libomp-dev)
browser_packages=(chromium chromium-driver fonts-liberation python3-selenium)
bench_packages=(libbenchmark-dev python3 python3-venv)
lint_packages=(clang-format clang-tidy libomp-dev)
binding_wheels=('nanobind>=3.1,<4' nanobind-backend numpy)

say() { echo "build.sh: $*" >&2; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "there is no sudo here. Run this as root, then try again: $*"
    exit 1
  fi
}

# A tool counts however it was installed.
has_package() {
  case $1 in
    g++) command -v "${CXX:-c++}" ;;
    ninja-build) command -v ninja ;;
    clang) command -v clang++ ;;
    cmake | make | git | python3 | doxygen | clang-format | clang-tidy) command -v "$1" ;;
    libopenmpi-dev) command -v mpicxx ;;
    openmpi-bin) command -v mpirun ;;
    python3-dev) test -e "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    *) [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed* ]] ;;
  esac >/dev/null 2>&1
}

need_packages() {
  local package missing=()
  for package in $(printf '%s\n' "$@" | sort -u); do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    say "make sure that you have what Debian calls: ${missing[*]}"
    return
  fi
  say "installing ${missing[*]}"
  as_root apt-get update -qq || say "going on with the package lists that there are"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# need_venv FOLDER REQUIREMENT...
need_venv() {
  local venv=$1
  shift
  [[ $(cat "$venv/requirements" 2>/dev/null) != "$*" ]] || return 0
  say "installing $* in $venv"
  python3 -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet "$@" && echo "$*" >"$venv/requirements"
}

configure() { cmake --preset "$1" -DPARAXIS_BUILD_CUDA="${PARAXIS_CUDA:-AUTO}" "${@:2}"; }
build() { cmake --build --preset "$1" --parallel "$jobs" "${@:2}"; }

run_tools() {
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${test_packages[@]}" \
    "${browser_packages[@]}" "${sanitize_packages[@]}" "${bench_packages[@]}" "${docs_packages[@]}" \
    "${lint_packages[@]}" "${wheel_packages[@]}"
}

run_demo() {
  need_packages "${library_packages[@]}"
  PARAXIS_CUDA=OFF configure demo
  build demo
  echo
  build/demo/examples/example_pca
  echo
  build/demo/examples/example_report build/demo/iris.html
}

run_test() {
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${test_packages[@]}" "${docs_packages[@]}" \
    "${wheel_packages[@]}"
  local python=$root/build/test-venv/bin/python has_python=ON
  if ! need_venv build/test-venv "${binding_wheels[@]}" jax pandas pytest safetensors 'scikit-learn>=1.6'; then
    say "going on; the tests of the Python package and of the manual's Python will be skipped"
    has_python=OFF
  fi
  configure test -DPython3_EXECUTABLE="$python" -DPython_EXECUTABLE="$python" -DPARAXIS_BUILD_PYTHON=$has_python
  build test
  ctest --preset test --parallel "$jobs" "$@"
}

run_sanitize() {
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${test_packages[@]}" \
    "${sanitize_packages[@]}"
  PARAXIS_CUDA=OFF configure sanitize
  build sanitize
  ctest --preset sanitize --parallel "$jobs" "$@"
}

# Debian's Selenium is for Debian's own Python, whatever else is on the PATH.
run_browser() {
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${test_packages[@]}" \
    "${browser_packages[@]}"
  configure test
  build test --target paraxis_cli
  PARAXIS=$root/build/test/paraxis PYTHONPATH=tests/cli /usr/bin/python3 -B tests/browser/test_reports.py
}

build_product() {
  need_packages "${library_packages[@]}" "${program_packages[@]}"
  configure install
  build install
}

run_package() {
  build_product
  cpack --config build/install/CPackConfig.cmake -B build/package "$@"
}

run_wheel() {
  need_packages "${library_packages[@]}" "${wheel_packages[@]}"
  need_venv build/wheel-venv pip
  CMAKE_BUILD_PARALLEL_LEVEL=$jobs build/wheel-venv/bin/python -m pip wheel --no-deps --wheel-dir build/wheel .
}

run_install() {
  local prefix=$1
  build_product
  local install=("$(command -v cmake)" --install build/install --prefix "$prefix")
  if mkdir -p "$prefix" 2>/dev/null && [[ -w $prefix ]]; then "${install[@]}"; else as_root "${install[@]}"; fi
}

run_bench() {
  local peers=(faiss-cpu huggingface_hub numpy pandas pyarrow safetensors scikit-image 'scikit-learn>=1.5' scipy
    superkmeans threadpoolctl)
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${bench_packages[@]}"
  configure bench
  build bench
  if [[ ${PARAXIS_CUDA:-} != OFF ]] && nvidia-smi --list-gpus >/dev/null 2>&1; then peers+=(cupy-cuda13x flash-kmeans flashlib torch); fi
  need_venv build/bench-venv "${peers[@]}"
  build/bench/benchmarks/paraxis_bench --python="$root/build/bench-venv/bin/python" "$@"
}

# build_for_python TARGETS REQUIREMENT...
build_for_python() {
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${bench_packages[@]}" "${wheel_packages[@]}"
  need_venv build/python-venv "${binding_wheels[@]}" 'scikit-learn>=1.6' "${@:2}"
  configure bench -DPython_EXECUTABLE="$root/build/python-venv/bin/python" -DPARAXIS_BUILD_PYTHON=ON
  # shellcheck disable=SC2086
  build bench --target paraxis_python $1
  unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE # They could hold a peer to older kernels.
}

run_bench_python() {
  local torch=()
  if nvidia-smi --list-gpus >/dev/null 2>&1; then torch=(torch); fi
  build_for_python paraxis_cpp_calls "${torch[@]}"
  PYTHONPATH=build/bench/python build/python-venv/bin/python -B benchmarks/python/compare.py \
    build/bench/benchmarks/python/libparaxis_cpp_calls.so "$@"
}

run_bench_calls() {
  build_for_python "paraxis_survey paraxis_cli" faiss-cpu pandas pyarrow scikit-learn-intelex torch
  PYTHONPATH=build/bench/python:benchmarks/peers build/python-venv/bin/python -B benchmarks/survey.py \
    build/bench/benchmarks/calls/libparaxis_survey.so build/bench/paraxis "$@"
}

run_docs() {
  need_packages "${docs_packages[@]}"
  python3 -B docs/api/generate.py
}

# The unity build's units, and the sources outside them: not nvcc's, and not generated ones.
tidy_sources() {
  sed -n 's/^ *"file": "\(.*\.c[px][px]\)".*/\1/p' build/lint/compile_commands.json | grep -v '/build/lint/.*\.cpp$' | sort -u
}

run_lint() {
  local tools=build/lint-venv/bin failed=()
  need_packages "${library_packages[@]}" "${program_packages[@]}" "${test_packages[@]}" \
    "${bench_packages[@]}" "${lint_packages[@]}" "${wheel_packages[@]}"
  need_venv build/lint-venv ruff==0.17.8 mypy==2.5.0 "${binding_wheels[@]}"
  configure lint -DPython_EXECUTABLE="$root/$tools/python" -DPARAXIS_BUILD_PYTHON=ON

  say "running clang-format, ruff and mypy"
  find benchmarks cmake examples include python src tests -type f \
    \( -name '*.[ch]pp' -o -name '*.inc' -o -name '*.cu' -o -name '*.cuh' \) \
    -exec clang-format --dry-run --Werror {} + || failed+=(clang-format)
  "$tools/ruff" check || failed+=("ruff check")
  "$tools/ruff" format --diff || failed+=("ruff format")
  "$tools/mypy" || failed+=(mypy)

  say "running clang-tidy on $(tidy_sources | wc -l) units"
  tidy_sources | tr '\n' '\0' |
    xargs -0 -n 1 -P "$jobs" clang-tidy -p build/lint --quiet --extra-arg=-fno-caret-diagnostics ||
    failed+=(clang-tidy)

  if ((${#failed[@]} > 0)); then
    say "lint failed in: ${failed[*]}"
    exit 1
  fi
  say "lint passed"
}

case ${1:-}:$# in
  demo:1 | browser:1 | docs:1 | lint:1 | tools:1 | wheel:1 | test:* | sanitize:* | package:* | bench:* | bench-python:* | bench-calls:*) ;;
  install:2) [[ $2 == /* ]] || set -- install "$PWD/$2" ;;
  -h:1 | --help:1 | help:1)
    usage
    exit
    ;;
  *)
    usage >&2
    exit 2
    ;;
esac
cd "$root"
"run_${1//-/_}" "${@:2}"

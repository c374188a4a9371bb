#!/usr/bin/env bash
# Builds and runs a user's program against paraxis, in a temporary folder outside the checkout.
#
#   as_user.sh CHECK [ARGUMENT...] with CMAKE, CXX, SOURCE_DIR and BINARY_DIR in the environment
set -euo pipefail

fail() {
  echo "$*" >&2
  exit 1
}

configure_installed() {
  "$CMAKE" --install "$BINARY_DIR" --prefix "$PWD/staged" >/dev/null
  mv staged prefix # The package must work wherever it is moved.
  "$CMAKE" -S installed -B build -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCOMPONENTS="$1"
}

# Runs use_COMPONENT, or use_cpu where no component is named.
check_find_package() {
  local program=use_${1:-cpu}
  configure_installed "${1:-}"
  "$CMAKE" --build build --target "$program"
  "build/$program"
}

check_missing_component() {
  if configure_installed abacus 2>errors; then fail "find_package accepted a missing component"; fi
  grep 'The component "abacus" is not in this installation' errors || fail "$(cat errors)"
}

# Commits the sources as they stand, so that the test needs no clean checkout, nor a checkout at all.
configure_fetched() {
  git init --quiet --initial-branch=main repository
  cp -R "$SOURCE_DIR"/{CMakeLists.txt,LICENSE,benchmarks,cmake,examples,include,src,tests} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm Sources
  "$CMAKE" -S fetched -B build -DURL="file://$PWD/repository" --no-warn-unused-cli "$@" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,CLI11,benchmark,nlohmann_json}=ON
}

check_fetch_content() {
  configure_fetched -DCMAKE_DISABLE_FIND_PACKAGE_csv=ON
  "$CMAKE" --build build
  build/use_cpu
  if find build/_deps/paraxis-build -name '*.o' | grep .; then fail "paraxis compiled what nobody links"; fi
}

# Links alone: one virtual architecture is quick to compile.
check_fetch_content_cuda() {
  configure_fetched -DCMAKE_CUDA_ARCHITECTURES=80-virtual
  "$CMAKE" --build build --target use_cuda
}

check_bare_compiler() {
  cp -R "$SOURCE_DIR/include" .
  "$CXX" -std=c++20 -I include -I "$@" use_cpu.cpp -o use_cpu
  ./use_cpu
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp -R "$SOURCE_DIR"/tests/package/{installed,fetched,*.?pp} "$SOURCE_DIR/examples/data/iris.hpp" .
"check_$1" "${@:2}"

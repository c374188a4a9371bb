#!/usr/bin/env bash
# Builds and runs a user's program against paraxis, in a temporary folder outside the checkout.
#
#   as_user.sh CHECK [ARGUMENT...] with CMAKE, CPACK, CXX, SOURCE_DIR, BINARY_DIR and UNPACKED in the environment
set -euo pipefail

fail() {
  echo "$*" >&2
  exit 1
}

configure_installed() {
  "$CMAKE" -S installed -B build -DCMAKE_PREFIX_PATH="$UNPACKED" -DCOMPONENTS="$1"
}

# Leaves the package at UNPACKED, for the checks that find it.
check_unpack() {
  "$CPACK" --config "$BINARY_DIR/CPackConfig.cmake" -B archive
  tar -xf archive/*.tar.gz
  rm -rf "$UNPACKED"
  mv paraxis-* "$UNPACKED"
  if [[ -e $BINARY_DIR/paraxis ]]; then "$UNPACKED/bin/paraxis" --version; fi
}

# Runs use_COMPONENT, or use_cpu where no component is named.
check_find_package() {
  local program=use_${1:-cpu}
  configure_installed "${1:-}"
  "$CMAKE" --build build --target "$program"
  "build/$program"
}

# The compile is left out, since the bare compiler's checks make the same one.
check_find_headers() {
  configure_installed ""
  ninja -C build -t commands use_headers >commands
  if grep -E 'PARAXIS_COMPILED|libparaxis' commands; then fail "paraxis::headers needs the compiled library"; fi
  grep -qF "$UNPACKED/include" commands
}

# Eigen aligns and allocates differently under each of these flags.
check_mixed_flags() {
  if nm --demangle "$UNPACKED"/lib*/libparaxis*.a | grep -m 3 'Eigen::'; then fail "a compiled library holds Eigen"; fi
  configure_installed ""
  "$CMAKE" --build build --target use_native use_unaligned
  build/use_native
  build/use_unaligned
}

# Compilers can disagree on the symbol of a template whose signature has nested dependent types.
check_clang_links() {
  if ! command -v clang++ >/dev/null; then echo "Skipped: there is no Clang" && return; fi
  clang++ -std=c++20 -DPARAXIS_COMPILED -I "$UNPACKED/include" -isystem "$1" "$SOURCE_DIR/examples/mimo_batch.cpp" \
    "$UNPACKED"/lib*/libparaxis.a -lgomp -o app
  ./app
}

check_debian() {
  if ! command -v dpkg-deb >/dev/null; then echo "Skipped: this is not Debian" && return; fi
  "$CPACK" --config "$BINARY_DIR/CPackConfig.cmake" -G DEB -D CPACK_DEBIAN_COMPRESSION_TYPE=none -B debs
  dpkg-deb --field debs/libparaxis-dev_*.deb Depends Recommends | tee depends
  if grep -iE 'cuda|mpi|boost' depends; then fail "the library's package needs too much"; fi
  dpkg-deb --extract debs/libparaxis-dev_*.deb root
  UNPACKED=$PWD/root/usr
  if configure_installed mpi 2>/dev/null; then fail "the library's package claims a component"; fi
  check_find_package
}

check_missing_component() {
  if configure_installed abacus 2>errors; then fail "find_package accepted a missing component"; fi
  grep 'The component "abacus" is not in this installation' errors || fail "$(cat errors)"
}

# Commits the sources as they stand, so that the test needs no clean checkout, nor a checkout at all.
make_repository() {
  git init --quiet --initial-branch=main repository
  cp -R "$SOURCE_DIR"/{CMakeLists.txt,LICENSE,README.md,pyproject.toml,benchmarks,cmake,examples,include,python,src,tests} \
    repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm Sources
}

configure_fetched() {
  make_repository
  "$CMAKE" -S fetched -B build -DURL="file://$PWD/repository" --no-warn-unused-cli "$@" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,CLI11,benchmark,nlohmann_json}=ON
}

check_fetch_content() {
  configure_fetched -DCMAKE_DISABLE_FIND_PACKAGE_csv=ON
  "$CMAKE" --build build
  build/use_cpu
  ninja -C build -t commands use_cpu >commands
  grep -qE -- '-isystem \S*paraxis-src/include' commands || fail "no system headers"
  if find build/_deps/paraxis-build -name '*.o' | grep .; then fail "paraxis compiled what nobody links"; fi
}

# The library takes minutes to compile. One of its sources stands for the rest, and the link takes the one built before.
check_fetch_content_cuda() {
  configure_fetched -DPARAXIS_BUILD_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=80-virtual
  ninja -C build _deps/paraxis-build/CMakeFiles/paraxis_cuda.dir/src/backend/cuda/kernel_image.cu.o
  cp "$BINARY_DIR"/libparaxis{,_cuda}.a build/_deps/paraxis-build
  (cd build && ninja -t commands use_cuda | grep use_cuda | sh -e && test -x use_cuda)
}

# Prints what paraxis says of CUDA, within a project of these languages.
configure_with_languages() {
  rm -rf parent && mkdir parent
  printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' "project(parent $1)" "add_subdirectory($SOURCE_DIR paraxis)" \
    >parent/CMakeLists.txt
  PATH=$PATH:$CUDAToolkit_ROOT/bin "$CMAKE" -S parent -B parent/build -DPARAXIS_BUILD_{IO,MPI}=OFF "${@:2}" | grep '^-- paraxis'
}

check_cuda_settings() {
  unset CUDAARCHS
  configure_with_languages 'CXX CUDA' >said
  grep -E 'architectures 75-real;80-real;90' said || fail "nvcc's default architecture was taken: $(cat said)"
  grep -q 'code=.sm_80' parent/build/build.ninja || fail "no machine code for sm_80"
  if nvcc_lists=$("$CUDAToolkit_ROOT/bin/nvcc" --list-gpu-code) && [[ $nvcc_lists == *sm_120* ]]; then
    grep -q 'sm_100.*sm_120' parent/build/build.ninja || fail "no machine code for sm_100 and sm_120"
  fi
  "$CMAKE" parent/build -DCMAKE_CUDA_ARCHITECTURES='70;75' | grep 'architectures 75$' || fail "a choice was overruled"
  CUDAHOSTCXX=$(type -P false) configure_with_languages CXX -DPARAXIS_BUILD_CUDA=AUTO >said
  grep 'nvcc cannot compile here' said || fail "$(cat said)"
  configure_with_languages CXX >said
  if grep -i cuda said; then fail "CUDA was turned on unasked"; fi
}

check_fast_math() {
  if "$CXX" -std=c++20 -O2 -ffast-math -I "$SOURCE_DIR/include" -I "$1" use_fast_math.cpp -o use_fast_math 2>errors; then
    ./use_fast_math
  else
    grep 'paraxis: .*-fno-finite-math-only' errors || fail "$(cat errors)"
  fi
}

check_bare_compiler() {
  cp -R "$SOURCE_DIR/include" .
  "$CXX" -std=c++20 -I include -I "$@" use_cpu.cpp -o use_cpu
  ./use_cpu
}

warnings=(-Wall -Wextra -Wconversion -Werror)

write_readme_program() {
  cp -R "$SOURCE_DIR/include" .
  awk '/^```$/ && on { exit } on; /^```cpp$/ { on = 1 }' "$SOURCE_DIR/README.md" >app.cpp
}

# The README's first program, by the README's command, which has -O2.
check_readme() {
  write_readme_program
  read -ra command < <(grep -o 'g++ -std[^`]*' "$SOURCE_DIR/README.md")
  "$CXX" "${command[@]:1}" -isystem "$1" "${warnings[@]}"
  ./a.out
}

# GCC's warnings depend on what it inlines. These builds see the headers as the user's own, not as the system's.
check_no_warnings() {
  write_readme_program
  local mode
  for mode in -O3 '-O2 -DPARAXIS_COMPILED' '-O3 -DPARAXIS_COMPILED'; do
    # shellcheck disable=SC2086
    "$CXX" -std=c++20 -fopenmp $mode -I include -isystem "$1" "${warnings[@]}" -S app.cpp
  done
}

# Clang's come from its front end, whatever the optimisation.
check_no_clang_warnings() {
  if ! command -v clang++ >/dev/null; then echo "Skipped: there is no Clang" && return; fi
  write_readme_program
  clang++ -std=c++20 -O2 -I include -isystem "$1" "${warnings[@]}" -fsyntax-only app.cpp
  clang++ -std=c++20 -O3 -DPARAXIS_COMPILED -I include -isystem "$1" "${warnings[@]}" -fsyntax-only app.cpp
}

# Each block of CMake in the manual, after a project's opening lines.
check_manual() {
  make_repository
  awk '/^```$/ { on = 0 } on { print >("block" n ".cmake") } /^```cmake$/ { on = 1; ++n }' "$SOURCE_DIR"/{README,docs/*}.md
  for block in block*.cmake; do
    mkdir "$block.d"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(app CXX)' 'add_executable(app ../use_cpu.cpp)' |
      cat - "$block" | sed "s|<this repository's URL>|file://$PWD/repository|" >"$block.d/CMakeLists.txt"
    "$CMAKE" -S "$block.d" -B "$block.d/build" -DCMAKE_PREFIX_PATH="$UNPACKED" -DPARAXIS_BUILD_CUDA=OFF --no-warn-unused-cli
  done
}

# Without CUDA, whose kernels would take most of the time.
check_wheel() {
  make_repository
  "$1" -m venv fresh
  PARAXIS_CUDA=OFF fresh/bin/pip wheel --quiet --no-deps "git+file://$PWD/repository"
  fresh/bin/pip install --quiet paraxis-*-cp310-abi3-*.whl
  test -e fresh/lib/python*/site-packages/paraxis/py.typed
  sed -n '/^```python$/,/^```$/{/^```/!p}' "$SOURCE_DIR/README.md" | fresh/bin/python -
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp -R "$SOURCE_DIR"/tests/package/{installed,fetched,*.?pp} "$SOURCE_DIR/examples/data/iris.hpp" .
"check_$1" "${@:2}"

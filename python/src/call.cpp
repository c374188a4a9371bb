#include "call.hpp"

#include <nanobind/stl/string.h>

#include <thread>
#include <utility>

namespace paraxis::python {
namespace {

/// As Python ends, it unwinds a daemon thread that asks for the GIL, which C++ would answer with an abort.
/// Such a thread sleeps here instead.
[[gnu::noinline]] void take_gil(PyThreadState* state) {
  struct sleeper {
    bool is_unwinding = true;
    ~sleeper() {
      while (is_unwinding)
        std::this_thread::sleep_for(std::chrono::hours(1));  // NOLINT(bugprone-infinite-loop)
    }
  } guard;
  PyEval_RestoreThread(state);
  guard.is_unwinding = false;
}

}  // namespace

released_gil*& released_gil::innermost() {
  thread_local released_gil* scope = nullptr;
  return scope;
}

released_gil::released_gil() : outer_(std::exchange(innermost(), this)), state_(PyEval_SaveThread()) {}

released_gil::~released_gil() {
  take_gil(state_);
  innermost() = outer_;
}

bool released_gil::watch(const progress& now) {
  released_gil* const scope = innermost();
  if (scope == nullptr) return true;
  scope->stage_ = now.stage;
  scope->fraction_ = now.fraction;
  return scope->goes_on();
}

void released_gil::checkpoint() {
  if (released_gil* const scope = innermost(); scope != nullptr && !scope->goes_on()) throw cancelled();
}

bool released_gil::goes_on() {
  if (!interruption_ && clock::now() >= next_report_) report();
  return !interruption_;
}

void released_gil::report() {
  take_gil(state_);
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    nb::module_::import_("paraxis._progress").attr("report")(stage_, fraction_);
  } catch (const std::exception&) {
    interruption_ = std::current_exception();
  }
  state_ = PyEval_SaveThread();
  next_report_ = clock::now() + interval;
}

#ifdef PARAXIS_PYTHON_CUDA
cuda_backend usable_gpu(int gpu) {
  thread_local int checked = no_gpu;
  if (gpu != checked) require_cuda({.device = gpu});
  checked = gpu;
  return {.device = gpu};
}
#endif

}  // namespace paraxis::python

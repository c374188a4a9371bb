#include "module.hpp"

#include <nanobind/stl/string_view.h>

#include <exception>
#include <paraxis/version.hpp>

#include "call.hpp"

namespace paraxis::python {
namespace {

void set_error(const char* module, const char* name, const error& fault) {
  PyErr_SetString(nb::module_::import_(module).attr(name).ptr(), fault.what());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const asymmetric_matrix& fault) {
    PyErr_Format(
        PyExc_ValueError,
        "the matrix is not symmetric or Hermitian: entry (%ld, %ld) does not match entry (%ld, %ld), "
        "counting from 0; UPLO='L' or 'U' reads one triangle",
        long{fault.row()}, long{fault.column()}, long{fault.column()}, long{fault.row()});
  } catch (const invalid_input& fault) {
    PyErr_SetString(PyExc_ValueError, fault.what());
  } catch (const out_of_memory& fault) {
    PyErr_SetString(PyExc_MemoryError, fault.what());
  } catch (const not_converged& fault) {
    set_error("numpy.linalg", "LinAlgError", fault);
  } catch (const not_fitted& fault) {
    set_error("sklearn.exceptions", "NotFittedError", fault);
  }
}

bool has_gpu([[maybe_unused]] int gpu) {
#ifdef PARAXIS_PYTHON_CUDA
  return without_gil([&] { return cuda_available({.device = gpu}); });
#else
  return false;
#endif
}

}  // namespace
}  // namespace paraxis::python

NB_MODULE(_native, module) {
  namespace python = paraxis::python;
  nanobind::set_leak_warnings(false);  // A daemon thread may rightly hold a model when Python ends.
  nanobind::register_exception_translator(python::translate);
  module.attr("version") = std::string_view(paraxis::version);
  module.def("has_gpu", python::has_gpu);
  python::bind_table(module);
  python::bind_model_file(module);
  python::bind_pca(module);
  python::bind_truncated_svd(module);
  python::bind_kmeans(module);
  python::bind_scalers(module);
  python::bind_filters(module);
  python::bind_linalg(module);
  python::bind_statistics(module);
}

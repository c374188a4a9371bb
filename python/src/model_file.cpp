#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <paraxis/io/model_file.hpp>
#include <sstream>
#include <utility>

#include "call.hpp"
#include "module.hpp"

namespace paraxis::python {

void bind_model_file(nb::module_& module) {
  using io::model_file;
  using names = std::vector<std::string>;
  using notes = std::map<std::string, std::string>;
  nb::class_<model_file>(module, "ModelFile")
      .def("__init__",
           [](model_file* place, names columns, notes others) {
             (new (place) model_file)->info() = {std::move(columns), std::move(others)};
           })
      .def_static("from_bytes",
                  [](const nb::bytes& contents, std::string name) {
                    return model_file::from_bytes({contents.c_str(), contents.size()}, std::move(name));
                  })
      .def("to_bytes",
           [](const model_file& file) {
             std::ostringstream contents;
             contents.exceptions(std::ios::badbit);
             file.write(contents);
             return nb::bytes(contents.view().data(), contents.view().size());
           })
      .def("save",
           [](const model_file& file, const std::filesystem::path& path) {
             try {
               without_gil([&] { file.save(path); });
             } catch (const error& fault) {
               if (!std::string_view(fault.what()).starts_with("cannot write")) throw;
               PyErr_SetString(PyExc_OSError, fault.what());
               throw nb::python_error();
             }
           })
      .def_prop_ro("kinds", &model_file::kinds)
      .def_prop_ro("columns", [](const model_file& file) { return file.info().columns; })
      .def_prop_ro("notes", [](const model_file& file) { return file.info().notes; });
}

}  // namespace paraxis::python

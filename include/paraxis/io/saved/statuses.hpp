#pragma once

#include <span>
#include <string>
#include <vector>

#include "paraxis/data/batch_view.hpp"
#include "paraxis/io/saved/transfer.hpp"

// A batch's statuses in a file. Each way to fail has a tensor of its name, which lists the matrices that did.
namespace paraxis::detail {

template <class Backend>
void transfer_failures(model_writer<Backend>& file, std::span<const batch_status> failures,
                       const std::vector<batch_status>& statuses, index_t count) {
  for (const batch_status failure : failures) {
    std::vector<index_t> failed;
    for (index_t i = 0; i < count; ++i) {
      if (statuses[i] == failure) failed.push_back(i);
    }
    file.tensor(std::string(name_of(failure)), failed, {any_length});
  }
}

template <class Backend>
void transfer_failures(model_reader<Backend>& file, std::span<const batch_status> failures,
                       std::vector<batch_status>& statuses, index_t count) {
  statuses.assign(count, batch_status::done);
  for (const batch_status failure : failures) {
    std::vector<index_t> failed;
    file.tensor(std::string(name_of(failure)), failed, {any_length});
    for (const index_t i : failed) {
      require_in_batch(i, count);
      statuses[i] = failure;
    }
  }
}

}  // namespace paraxis::detail

#pragma once

#include <vector>

#include "paraxis/io/model_file.hpp"
#include "safetensors.hpp"

// Where a model's parts go among a file's tensors and metadata.
namespace paraxis::detail {

safetensors to_safetensors(const std::vector<model_record>& records, const io::model_info& info);

/// Refuses a foreign or newer file, in words that go on from its name.
int format_version_of(const safetensors& contents);

std::vector<model_record> records_in(const safetensors& contents);
io::model_info info_in(const safetensors& contents, index_t inputs);

bool names_our_format(const safetensors& contents);

/// If the file has one.
void verify_checksum(const safetensors& contents);

}  // namespace paraxis::detail

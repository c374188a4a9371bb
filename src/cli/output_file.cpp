#include "output_file.hpp"

#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "interrupts.hpp"
#include "job.hpp"
#include "words.hpp"

namespace cli {
namespace {

std::vector<const output_file*> open_outputs;

}  // namespace

output_file::output_file(std::string flag, std::string path)
    : flag_(std::move(flag)), name_(std::move(path)) {
  if (!job::is_first()) return;
  try {
    file_.emplace(name_);
  } catch (const paraxis::invalid_input& fault) {
    refuse(flag_, ": ", fault.what());
  }
  for (const output_file* other : open_outputs) {
    if (!other->file_ || other->file_->target() != file_->target()) continue;
    if (other->flag_ == flag_) refuse(flag_, " names ", quote(name_), " twice");
    refuse(other->flag_, " and ", flag_, " name the same file");
  }
  open_outputs.push_back(this);
  remove_if_interrupted(file_->draft().c_str());
}

output_file::~output_file() {
  if (!file_) return;
  std::erase(open_outputs, this);
  forget_removal(file_->draft().c_str());
}

void output_file::write(const std::function<void(std::ostream&)>& contents) {
  if (!file_) return;
  contents(file_->stream());
  file_->sync();
}

void output_file::check() const {
  if (file_) file_->check();
}

void output_file::commit() {
  if (file_) file_->commit();
}

void output_file::require_none_is(const std::string& input) {
  for (const output_file* output : open_outputs) {
    std::error_code absent;
    if (output->file_ &&
        std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output->file_->target(), absent))
      refuse(output->flag_, ": cannot write ", quote(output->name_), ": it is the input file ", quote(input),
             ", and an input file is never replaced");
  }
}

}  // namespace cli

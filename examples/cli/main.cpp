#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <memory>
#include <new>
#include <paraxis/core/error.hpp>
#include <paraxis/version.hpp>
#include <string>
#include <vector>

#include "apply_command.hpp"
#include "bidiag_command.hpp"
#include "cmace_command.hpp"
#include "command.hpp"
#include "console.hpp"
#include "eigh_command.hpp"
#include "interrupts.hpp"
#include "job.hpp"
#include "kmeans_command.hpp"
#include "likely_meant.hpp"
#include "lstsq_command.hpp"
#include "outliers_command.hpp"
#include "pca_command.hpp"
#include "stats_command.hpp"
#include "svd_command.hpp"

namespace cli {
namespace {

enum exit_status { done = 0, failure = 1, bad_input = 2 };

CLI::Option* add_flag(CLI::App& parser, const flag& flag) {
  if (flag.value_name.empty())
    return parser.add_flag_callback(
        flag.name, [&flag] { flag.apply(""); }, flag.help);
  const auto apply_each = [&flag](const CLI::results_t& values) {
    for (const std::string& value : values) flag.apply(value);
    return true;
  };
  CLI::Option* option = parser.add_option(flag.name, apply_each, flag.help);
  if (flag.repeatable) option->take_all();
  if (flag.takes_several) option->expected(1, -1)->allow_extra_args();
  return flag.name.starts_with('-') ? option->type_name(flag.value_name) : option->required();
}

void add_command(CLI::App& program, const command& command) {
  CLI::App* parser = program.add_subcommand(command.name, command.help);
  for (const flag_group& group : command.groups) {
    for (const flag& flag : group.flags) add_flag(*parser, flag)->group(group.title);
  }
  parser->footer("Examples:\n" + command.examples);
}

/// Answers another command's flag, which the help does not list.
command refusing(command plain, std::string name, std::string value_name, const std::string& advice) {
  const auto refuse_flag = [advice](const std::string&) { refuse(advice); };
  plain.groups.push_back({"", {{std::move(name), std::move(value_name), "", refuse_flag}}});
  return plain;
}

command without_model(const command& plain) {
  return refusing(plain, "--save", "MODEL",
                  sentence("--save is for pca, kmeans, cmace, svd and eigh; ", plain.name,
                           " has no model to apply, and --json prints its results"));
}

std::vector<command> all_commands() {
  return {without_model(stats_command()),
          without_model(outliers_command()),
          refusing(pca_command(), "--scale", "KIND", "--scale is for kmeans; pca has --standardize"),
          svd_command(),
          eigh_command(),
          without_model(bidiag_command()),
          without_model(lstsq_command()),
          refusing(kmeans_command(), "--standardize", "",
                   "--standardize is for pca; kmeans has --scale standard"),
          cmace_command(),
          apply_command()};
}

[[noreturn]] void refuse_command(const std::string& word, const std::vector<command>& commands) {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &command::name);
  const auto meant = likely_meant(word, names);
  refuse(
      "there is no command ", quote(word), "; ",
      meant ? "did you mean " + *meant + "?" : "name one, as in `paraxis pca FILE`, or see `paraxis --help`");
}

/// Returns if no flag is at fault. CLI11's own words for these are hard to follow.
void refuse_wrong_flags(const CLI::App& parser) {
  std::vector<std::string> names;
  for (const CLI::Option* option : parser.get_options()) {
    if (option->nonpositional() && !option->get_group().empty()) names.push_back(option->get_name());
    const bool takes_one = option->get_items_expected_max() == 1 &&
                           option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw;
    if (takes_one && option->count() > 1) refuse(option->get_name(), " is given more than once");
  }
  for (const std::string& argument : parser.remaining()) {
    const std::string word = argument.substr(0, argument.find('='));
    if (word.size() < 2 || word[0] != '-' || word == "--") continue;
    const auto meant = likely_meant(word, names);
    refuse(parser.get_name(), " has no flag ", word, "; ",
           meant ? "did you mean " + *meant + "?" : "see `paraxis " + parser.get_name() + " --help`");
  }
}

/// Returns null if it has answered `--help` or `--version`.
const command* parse(const std::vector<command>& commands, int argc, char** argv) {
  CLI::App program(
      "Statistics, principal axes and clusters of tables, decompositions of matrices, and recognition of "
      "images, on CPUs and GPUs.",
      "paraxis");
  program.set_version_flag("--version", sentence("paraxis ", paraxis::version), "Print the version and exit");
  program.require_subcommand(0, 1);
  program.footer("`paraxis COMMAND --help` lists a command's flags.");
  for (const command& command : commands) add_command(program, command);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    if (job::is_first()) program.exit(help_or_version);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    if (chosen.empty() && argc > 1 && argv[1][0] != '-') refuse_command(argv[1], commands);
    if (!chosen.empty()) refuse_wrong_flags(*chosen.front());
    refuse(error.what(), "; see `paraxis ", chosen.empty() ? "" : chosen.front()->get_name() + " ",
           "--help`");
  }
  if (program.get_subcommands().empty())
    refuse("name a command, as in `paraxis pca FILE`; see `paraxis --help`");
  return &*std::ranges::find(commands, program.get_subcommands().front()->get_name(), &command::name);
}

void run(int argc, char** argv) {
  const std::vector<command> commands = all_commands();
  const command* chosen = nullptr;
  job::read_arguments({argv + 1, argv + argc}, [&] { chosen = parse(commands, argc, argv); });
  if (chosen == nullptr) return;
  chosen->shares_work ? chosen->run() : job::share({}, "the " + chosen->name + " command", chosen->run);
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  const cli::job::session session;
  cli::watch_signals();
  try {
    cli::run(argc, argv);
    return cli::done;
  } catch (const paraxis::invalid_input& error) {
    cli::print_error(error.what());
    return cli::bad_input;
  } catch (const std::bad_alloc&) {
    cli::print_error("out of memory");
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::failure;
}

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <map>
#include <memory>
#include <new>
#include <paraxis/version.hpp>
#include <string>
#include <vector>

#include "apply_command.hpp"
#include "bidiag_command.hpp"
#include "cmace_command.hpp"
#include "command.hpp"
#include "console.hpp"
#include "eigh_command.hpp"
#include "hints.hpp"
#include "interrupts.hpp"
#include "job.hpp"
#include "kmeans_command.hpp"
#include "likely_meant.hpp"
#include "lstsq_command.hpp"
#include "outliers_command.hpp"
#include "pca_command.hpp"
#include "search_command.hpp"
#include "stats_command.hpp"
#include "svd_command.hpp"
#include "tridiag_command.hpp"
#include "watched_input.hpp"

namespace cli {
namespace {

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

command answering(command plain, const std::string& flag, const std::string& advice) {
  plain.foreign_flags[flag] = flag + advice;
  return plain;
}

command without_model(const command& plain) {
  return answering(plain, "--save",
                   " is for pca, kmeans, cmace, svd and eigh; " + plain.name +
                       " has no model to apply, and --json prints its results");
}

command without_weights(const command& plain) {
  return answering(
      plain, "--weights",
      " is for pca and lstsq only; here, multiply each row by the square root of its weight first");
}

std::vector<command> all_commands() {
  return {without_model(stats_command()),
          without_model(outliers_command()),
          answering(pca_command(), "--scale", " is for kmeans; pca has --standardize"),
          without_weights(svd_command()),
          without_weights(eigh_command()),
          without_weights(without_model(bidiag_command())),
          answering(without_weights(without_model(tridiag_command())), "--triangle",
                    " is for eigh; tridiag needs both triangles of the matrix"),
          without_model(lstsq_command()),
          answering(kmeans_command(), "--standardize", " is for pca; kmeans has --scale standard"),
          cmace_command(),
          answering(apply_command(), "--search",
                    " is for cmace; a saved filter has `paraxis search MODEL SCENE`"),
          search_command()};
}

[[noreturn]] void refuse_command(const std::string& word, const std::vector<command>& commands) {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &command::name);
  const auto meant = likely_meant(word, names);
  refuse(
      "there is no command ", quote(word), "; ",
      meant ? "did you mean " + *meant + "?" : "name one, as in `paraxis pca FILE`, or see `paraxis --help`");
}

std::string pointer_to_help(const CLI::App& parser) {
  return "see `paraxis " + (parser.get_parent() != nullptr ? parser.get_name() + " " : "") + "--help`";
}

/// Returns if no flag is at fault. CLI11's own words for these are hard to follow.
void refuse_wrong_flags(const CLI::App& parser,
                        const std::map<std::string, std::string>& foreign_flags = {}) {
  std::vector<std::string> names;
  for (const CLI::Option* option : parser.get_options()) {
    if (option->nonpositional()) names.push_back(option->get_name());
    const bool takes_one = option->get_items_expected_max() == 1 &&
                           option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw;
    if (takes_one && option->count() > 1) refuse(option->get_name(), " is given more than once");
  }
  for (const auto& foreign : foreign_flags) names.push_back(foreign.first);
  for (const std::string& argument : parser.remaining()) {
    const std::string word = argument.substr(0, argument.find('='));
    if (word.size() < 2 || word[0] != '-' || word == "--") continue;
    const auto meant = likely_meant(word, names);
    if (meant && foreign_flags.contains(*meant)) refuse(foreign_flags.at(*meant));
    refuse(parser.get_name(), " has no flag ", word, "; ",
           meant ? "did you mean " + *meant + "?" : pointer_to_help(parser));
  }
}

const command& command_of(const CLI::App& parser, const std::vector<command>& commands) {
  return *std::ranges::find(commands, parser.get_name(), &command::name);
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
    refuse_wrong_flags(program);
    if (!chosen.empty()) refuse_wrong_flags(*chosen[0], command_of(*chosen[0], commands).foreign_flags);
    refuse(error.what(), "; ", pointer_to_help(chosen.empty() ? program : *chosen[0]));
  }
  if (program.get_subcommands().empty())
    refuse("name a command, as in `paraxis pca FILE`; see `paraxis --help`");
  return &command_of(*program.get_subcommands().front(), commands);
}

void run(int argc, char** argv) {
  const std::vector<command> commands = all_commands();
  const command* chosen = nullptr;
  job::read_arguments({argv + 1, argv + argc}, [&] { chosen = parse(commands, argc, argv); });
  if (chosen == nullptr) return;
  try {
    chosen->shares_work ? chosen->run() : job::share({}, "the " + chosen->name + " command", chosen->run);
  } catch (const std::exception&) {
    require_unchanged_input();
    throw;
  }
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
    cli::print_error(cli::with_flags(error));
    return cli::bad_input;
  } catch (const paraxis::not_converged& error) {
    cli::print_error(cli::with_flags(error));
  } catch (const std::bad_alloc&) {
    cli::print_error("out of memory");
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::failure;
}

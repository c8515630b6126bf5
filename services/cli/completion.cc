// Shell completion, from the flags that the commands declare.
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "services/cli/flags.h"
#include "services/platform/process.h"

namespace stride {
namespace {

std::vector<std::string> ShippedNames(const std::string& kind) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(ConfigsPath() / kind, ignored))
    names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

// Its flags, and the shipped names that its first argument takes.
std::vector<std::string> WordsOf(const CLI::App& command) {
  const std::map<std::string, std::string> kinds{
      {"TASK", "tasks"}, {"POLICY", "policies"}, {"SWEEP", "sweeps"}};
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
    if (const auto kind = kinds.find(option->get_name()); kind != kinds.end())
      std::ranges::copy(ShippedNames(kind->second), std::back_inserter(words));
  }
  return words;
}

absl::Status PrintCompletion(const CLI::App& app, const std::string& shell) {
  std::vector<std::string> commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    const std::string &name = commands.emplace_back(command->get_name()),
                      words = absl::StrJoin(WordsOf(*command), " ");
    cases += shell == "fish" ? absl::StrCat("complete -c stride -n '__fish_seen_subcommand_from ",
                                            name, "' -a '", words, "'\n")
                             : absl::StrCat("    ", name, ") words='", words, "' ;;\n");
  }
  const std::string first = absl::StrJoin(commands, " ") + " --help --version";
  if (shell == "fish") {
    std::cout << "complete -c stride -n __fish_use_subcommand -f -a '" << first << "'\n" << cases;
    return absl::OkStatus();
  }
  if (shell == "zsh") std::cout << "autoload -U +X bashcompinit && bashcompinit\n";
  std::cout << "_stride() {\n  local words=\n  case ${COMP_WORDS[1]} in\n"
            << cases << "  esac\n  ((COMP_CWORD > 1)) || words='" << first
            << "'\n  COMPREPLY=($(compgen -W \"$words\" -- "
               "\"${COMP_WORDS[COMP_CWORD]}\"))\n}\ncomplete -o default -F _stride stride ./run\n";
  return absl::OkStatus();
}

}  // namespace

void AddCompletionCommand(const CLI::App& root, Commands* commands) {
  auto [app, shell] = commands->Add<std::string>(
      "completion", "Print a script that completes commands in a shell",
      "bash > ~/.local/share/bash-completion/completions/stride",
      [&root](const std::string& given) { return PrintCompletion(root, given); });
  app.add_option("SHELL", shell, "The shell")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}))
      ->required();
}

}  // namespace stride

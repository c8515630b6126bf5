#include "services/cli/help_format.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace stride {

namespace {

constexpr std::pair<const char*, std::string_view> kGroups[] = {
    {"Train", "train learner actor sweep"},
    {"Set up a robot or a task", "import identify check terms"},
    {"Judge", "eval compare report play inspect adopt"},
    {"Deploy", "judge release rehearse serve export replay"}};

class PlainFormatter final : public CLI::Formatter {
 public:
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    return is_positional ? option->get_name(true, false)
                         : absl::StrReplaceAll(option->get_name(false, true),
                                               {{"{false}", ""}, {"{true}", ""}});
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_expected_min() == 0) return "";
    // CLI11 appends each check's own description after a colon.
    const std::string type = option->get_type_name();
    const std::string name = type.substr(0, type.find(':'));
    static const std::map<std::string, std::string> kPlain{
        {"INT", "N"}, {"UINT", "N"}, {"FLOAT", "X"}, {"TEXT", "NAME"}};
    return " " + (kPlain.contains(name) ? kPlain.at(name) : name == "HOST" ? "HOST:PORT" : name);
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    const std::string usual = option->get_expected_min() > 0 ? option->get_default_str() : "";
    return absl::StrCat(option->get_description(),
                        usual.empty() ? "" : "; " + usual + " by default");
  }
};

}  // namespace

void FormatHelp(CLI::App* app) {
  const auto formatter = std::make_shared<PlainFormatter>();
  for (const auto& [label, plain] :
       {std::pair{"SUBCOMMAND", "COMMAND"}, {"POSITIONALS", "Arguments"}})
    formatter->label(label, plain);
  app->formatter(formatter);
  for (CLI::App* command : app->get_subcommands({})) command->formatter(formatter)->group("Other");
  for (const auto& [group, names] : kGroups) {
    for (const std::string_view name : absl::StrSplit(names, ' '))
      app->get_subcommand(std::string(name))->group(group);
  }
}

}  // namespace stride

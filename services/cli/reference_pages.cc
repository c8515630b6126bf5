#include "services/cli/reference_pages.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "actor/env/rewards/reward.h"
#include "actor/env/signal_table.h"
#include "common/task/yaml_writer.h"

namespace stride {

std::string TermsPage() {
  std::string page =
      "# Reward terms and signals\n\n`stride terms` prints this page. [Tasks](tasks.md#rewards) "
      "explains weights, shapes and gates, and "
      "[Expressions](expressions.md) shows how to write a term of your own over [the "
      "signals](#signals).\n\n## Terms\n\n"
      "v and w are the base's velocities and g is gravity's direction, all in its own frame. q0 is "
      "the rest pose, and "
      "a is the action. Sums run over the joints with the given `roles`, or over all. A usual "
      "weight is one to start from "
      "when `tracking_lin_vel` has 1.\n\n"
      "| Term | Use it to | Usual weight | Value | Parameters, with defaults "
      "|\n|---|---|---|---|---|\n";
  for (const TermKind& kind : TermKinds()) {
    const v1::RewardTerm defaults = DefaultParameters(kind);
    std::vector<std::string> parameters;
    if (defaults.ByteSizeLong() > 0)
      parameters = absl::StrSplit(ToYaml(defaults), '\n', absl::SkipEmpty());
    if (absl::StrContains(kind.defaults, "roles: []")) parameters.emplace_back("roles: []");
    absl::StrAppendFormat(&page, "| `%s` | %s | %g | %s | %s |\n", kind.name, kind.purpose,
                          kind.usual_weight, kind.meaning,
                          parameters.empty() ? "" : "`" + absl::StrJoin(parameters, "`, `") + "`");
  }
  page +=
      "\n## Signals\n\nEach is as it was at the end of the control step. Pairs are left, then "
      "right.\n\n"
      "| Signal | Is | A policy may use it |\n|---|---|---|\n";
  for (const SignalKind& kind : SignalKinds()) {
    if (!kind.meaning.empty())
      absl::StrAppendFormat(&page, "| `%s` | %s | %s |\n", kind.name, kind.meaning,
                            kind.measurable ? "yes" : "");
  }
  return page;
}

}  // namespace stride

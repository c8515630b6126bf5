#include "deploy/drive/drive_flags.h"

#include <getopt.h>
#include <unistd.h>

#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace stride {

namespace {

struct Flag {
  const char *name, *value, *help;
};

constexpr Flag kFlags[] = {
    {"robot", "NAME", "The kind of robot"},
    {"interface", "NAME", "The network interface or port that the robot is on"},
    {"gamepad", "DEVICE", "Steer with this gamepad, such as /dev/input/js0"},
    {"dry-run", nullptr, "Compute and log everything, and send nothing to the robot"},
    {"excite", nullptr, "Make button A play a chirp on the hanging robot, for `stride identify`"},
    {"log", "FILE", "The flight log; flight-DATE-TIME.log by default"},
    {"no-log", nullptr, "Keep no flight log"},
    {"server", "HOST:PORT", "Take released policies from this server, and keep the last in POLICY"},
    {"certs", "DIR", "The folder DIR/robot from `stride certs`"},
    {"query", nullptr, "Ask the server for every action"},
    {"accept-revision", "N", "Run on this revision of the robot though the policy is for another"},
    {"allow-unproven", nullptr, "Run a policy that failed its test, or never had one"},
    {"simulator", nullptr, "The robot is its maker's simulator, on a loopback interface"},
    {"help", nullptr, "Print this"}};

std::string NamesOf(std::span<const RobotKind> robots) {
  return absl::StrJoin(robots, ", ",
                       [](std::string* out, const RobotKind& robot) { *out += robot.name; });
}

}  // namespace

std::string DriveUsage(std::string_view program, std::span<const RobotKind> robots) {
  std::string text =
      absl::StrCat("Runs a Stride policy on a robot. Hang the robot first.\n\nUsage: ", program,
                   " POLICY --robot NAME --interface NAME [OPTIONS]\n\n");
  for (const auto& [name, value, help] : kFlags)
    absl::StrAppendFormat(&text, "  --%-20s%s\n", absl::StrCat(name, " ", value ? value : ""),
                          help);
  return absl::StrCat(
      text, "\nRobots: ", NamesOf(robots),
      "\nButtons: start arms, A runs, X comes to a stand, and B or select damps.\n");
}

absl::StatusOr<DriveFlags> ParseDriveFlags(std::span<char*> arguments,
                                           std::span<const RobotKind> robots) {
  std::vector<option> options;
  for (const Flag& flag : kFlags)
    options.push_back({flag.name, flag.value ? required_argument : no_argument, nullptr, 0});
  options.push_back({});
  std::map<std::string, std::string> given;
  const int count = static_cast<int>(arguments.size());
  optind = opterr = 0;
  for (int index = 0, found = 0;
       (found = getopt_long(count, arguments.data(), ":", options.data(), &index)) != -1;) {
    if (found != 0)
      return Invalid(arguments[optind - 1], found == ':' ? " needs a value" : " is not an option");
    given[kFlags[index].name] = optarg == nullptr ? "" : optarg;
  }
  DriveFlags flags;
  flags.help = given.contains("help");
  if (flags.help) return flags;
  if (optind + 1 != count) return Invalid("give one policy file");
  const auto robot = std::ranges::find(robots, given["robot"], &RobotKind::name);
  if (robot == robots.end()) return Invalid("--robot must be one of: ", NamesOf(robots));
  if (given["interface"].empty())
    return Invalid("--interface is required, so that nothing is sent to a robot by accident");
  if (given["server"].empty() && (given.contains("certs") || given.contains("query")))
    return Invalid("--certs and --query need --server");
  if (given.contains("log") && (given["log"].empty() || given.contains("no-log")))
    return Invalid("--log needs a file, and excludes --no-log");
  if (!given.contains("log") && !given.contains("no-log"))
    given["log"] = absl::FormatTime("flight-%Y%m%d-%H%M%S.log", absl::Now(), absl::LocalTimeZone());
  flags.policy = arguments[optind];
  flags.robot = &*robot;
  flags.connection = {given["interface"], given["accept-revision"], given.contains("simulator")};
  flags.gamepad = given["gamepad"];
  flags.certs = given["certs"];
  flags.log = given["log"];
  flags.server = given["server"];
  flags.query = given.contains("query");
  flags.dry_run = given.contains("dry-run");
  flags.excite = given.contains("excite");
  flags.allow_unproven = given.contains("allow-unproven");
  return flags;
}

}  // namespace stride

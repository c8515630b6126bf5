#ifndef STRIDE_SERVICES_REPORTS_PAGE_SERVER_H_
#define STRIDE_SERVICES_REPORTS_PAGE_SERVER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "common/base/files.h"
#include "services/platform/json.h"

namespace stride {

// How the work that a live page follows has ended.
struct Ending {
  // "done", "stopped" or "failed"; and what happened and what to do next, as a sentence or two.
  std::string phase, message;
  // The page of its results, if there is one.
  Path results{};
};

// Serves one page on a free loopback port, and streams fresh data to every browser that has it
// open.
class PageServer {
 public:
  // The server's threads call these. `data` has the key "live", with a "phase".
  struct Sources {
    std::function<Json()> data;
    // Further JSON, by path.
    std::map<std::string, std::function<absl::StatusOr<Json>()>> more{};
  };

  static absl::StatusOr<std::unique_ptr<PageServer>> Start(Sources sources);
  virtual ~PageServer() = default;

  virtual std::string url() const = 0;
  // Sends open pages the ending with its results, so that they keep both once this process is gone.
  // It waits for that for two seconds at most.
  virtual void End(const Ending& ending) = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REPORTS_PAGE_SERVER_H_

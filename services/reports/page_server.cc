#include "services/reports/page_server.h"

#include <httplib.h>

#include <thread>

#include "absl/synchronization/mutex.h"
#include "services/reports/page.h"

namespace stride {

namespace {

constexpr int kMostStreams = 12;

class HttpPageServer final : public PageServer {
 public:
  explicit HttpPageServer(Sources sources) : sources_(std::move(sources)) {
    http_.new_task_queue = [] { return new httplib::ThreadPool(kMostStreams + 4); };
    http_.set_keep_alive_timeout(1);
    http_.set_write_timeout(2);
    http_.set_payload_max_length(1024);
    http_.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
      // Another site's name can be made to point at loopback.
      const std::string host = request.get_header_value("Host");
      if (host.starts_with("127.0.0.1:") || host.starts_with("localhost:"))
        return httplib::Server::HandlerResponse::Unhandled;
      response.status = httplib::Forbidden_403;
      response.set_content("this page is for localhost only", "text/plain");
      return httplib::Server::HandlerResponse::Handled;
    });
    Route("/", "text/html; charset=utf-8", [this] { return RenderPage(sources_.data()); });
    for (const auto& [path, make] : sources_.more) {
      Route(path, "application/json", [&make]() -> absl::StatusOr<std::string> {
        ABSL_ASSIGN_OR_RETURN(const Json json, make());
        return Dump(json);
      });
    }
    http_.Get("/events",
              [this](const httplib::Request&, httplib::Response& response) { Stream(&response); });
    port_ = http_.bind_to_any_port("127.0.0.1");
    if (port_ < 0) return;
    thread_ = std::jthread([this] { http_.listen_after_bind(); });
    http_.wait_until_ready();
  }
  ~HttpPageServer() override {
    End({"failed", "It ended with an error, which its terminal shows."});
    http_.stop();
  }

  bool listening() const { return port_ >= 0; }
  std::string url() const override { return absl::StrCat("http://127.0.0.1:", port_, "/"); }

  void End(const Ending& ending) override {
    const absl::MutexLock lock(mutex_);
    if (std::exchange(ended_, true)) return;
    ending_ = ending;
    mutex_.AwaitWithTimeout(
        absl::Condition(+[](int* streams) { return *streams == 0; }, &streams_), absl::Seconds(2));
  }

 private:
  void Route(const std::string& path, const std::string& type,
             const std::function<absl::StatusOr<std::string>()>& make) {
    http_.Get(path, [=](const httplib::Request&, httplib::Response& response) {
      const absl::StatusOr<std::string> body = make();
      response.status = body.ok() ? httplib::OK_200 : httplib::InternalServerError_500;
      response.set_content(body.value_or(std::string(body.status().message())),
                           body.ok() ? type : "text/plain");
    });
  }

  // Server-sent events, which reach a tab in the background too.
  void Stream(httplib::Response* response) {
    const absl::MutexLock lock(mutex_);
    if (streams_ >= kMostStreams) {
      response->status = httplib::ServiceUnavailable_503;
      return;
    }
    ++streams_;
    response->set_chunked_content_provider(
        "text/event-stream",
        [this](size_t sent, httplib::DataSink& sink) {
          const std::optional<Ending> ending = WaitForEnding(absl::Seconds(sent == 0 ? 0 : 2));
          Json data = sources_.data();
          if (ending) {
            data["live"].update({{"phase", ending->phase}, {"message", ending->message}});
            if (const auto page = ReadFile(ending->results, 256 << 20); page.ok())
              data["live"].update(
                  {{"results_path", ending->results.string()}, {"results_html", *page}});
          }
          const std::string event = absl::StrCat("data: ", Dump(data), "\n\n");
          const bool written = sink.write(event.data(), event.size());
          if (ending) sink.done();
          return written;
        },
        [this](bool /*success*/) {
          const absl::MutexLock closing(mutex_);
          --streams_;
        });
  }

  std::optional<Ending> WaitForEnding(absl::Duration most) {
    const absl::MutexLock lock(mutex_);
    return mutex_.AwaitWithTimeout(absl::Condition(&ended_), most) ? std::optional(ending_)
                                                                   : std::nullopt;
  }

  const Sources sources_;
  absl::Mutex mutex_;
  int streams_ ABSL_GUARDED_BY(mutex_) = 0;
  bool ended_ ABSL_GUARDED_BY(mutex_) = false;
  Ending ending_ ABSL_GUARDED_BY(mutex_);
  httplib::Server http_;
  int port_ = -1;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<PageServer>> PageServer::Start(Sources sources) {
  auto server = std::make_unique<HttpPageServer>(std::move(sources));
  if (!server->listening()) return absl::UnavailableError("no free port for the live page");
  return server;
}

}  // namespace stride

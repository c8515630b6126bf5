#ifndef STRIDE_SERVICES_PYTHON_WORKER_TEAM_H_
#define STRIDE_SERVICES_PYTHON_WORKER_TEAM_H_

#include <atomic>
#include <barrier>
#include <functional>
#include <thread>
#include <vector>

namespace stride {

// The calling thread and a few others that wait for its work. For one caller at a time.
class WorkerTeam {
 public:
  explicit WorkerTeam(int threads) : meeting_(threads) {
    for (int i = 1; i < threads; ++i) {
      helpers_.emplace_back([this] {
        for (meeting_.arrive_and_wait(); job_ != nullptr; meeting_.arrive_and_wait()) Work();
      });
    }
  }
  ~WorkerTeam() {
    job_ = nullptr;
    meeting_.arrive_and_wait();
  }

  // Calls job(0) to job(count - 1), each on any thread, and waits for them. They must not throw.
  void Run(int count, const std::function<void(int)>& job) {
    job_ = &job;
    count_ = count;
    next_ = 0;
    meeting_.arrive_and_wait();
    Work();
  }

 private:
  void Work() {
    for (int i = next_++; i < count_; i = next_++) (*job_)(i);
    meeting_.arrive_and_wait();
  }

  std::barrier<> meeting_;
  const std::function<void(int)>* job_ = nullptr;
  int count_ = 0;
  std::atomic<int> next_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_PYTHON_WORKER_TEAM_H_

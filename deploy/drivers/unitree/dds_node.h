#ifndef STRIDE_DEPLOY_DRIVERS_UNITREE_DDS_NODE_H_
#define STRIDE_DEPLOY_DRIVERS_UNITREE_DDS_NODE_H_

#include <functional>
#include <memory>

#include "common/base/status.h"
#include "deploy/drivers/unitree/messages.h"

namespace stride {

template <typename Message>
class DdsWriter {
 public:
  explicit DdsWriter(dds_entity_t writer) : writer_(writer) {}
  void Write(const Message& message) const { dds_write(writer_, &message); }

 private:
  dds_entity_t writer_;
};

// Keeps only the newest message, and never hears its own node.
template <typename Message>
class DdsReader {
 public:
  explicit DdsReader(dds_entity_t reader) : reader_(reader) {}

  // If a message has come, shows it to `use` and returns true. It never waits.
  template <typename Use>
  bool Take(const Use& use) const {
    void* message = nullptr;
    dds_sample_info_t info;
    if (dds_take(reader_, &message, &info, 1, 1) != 1) return false;
    if (info.valid_data) use(*static_cast<const Message*>(message));
    dds_return_loan(reader_, &message, 1);
    return info.valid_data;
  }
  // It hears nothing after this.
  void Close() const { dds_delete(reader_); }

 private:
  dds_entity_t reader_;
};

// A DDS participant on one network interface. Its readers and writers end with it. Nodes in one
// process must be on the same interface.
class DdsNode {
 public:
  static absl::StatusOr<std::unique_ptr<DdsNode>> Open(const std::string& interface, int domain);
  DdsNode(const DdsNode&) = delete;
  ~DdsNode() { dds_delete(participant_); }

  template <typename Message>
  DdsWriter<Message> Writer(const Topic<Message>& topic) {
    return DdsWriter<Message>(Endpoint(topic.name, topic.type, /*writes=*/true));
  }
  template <typename Message>
  DdsReader<Message> Reader(const Topic<Message>& topic) {
    return DdsReader<Message>(Endpoint(topic.name, topic.type, /*writes=*/false));
  }
  // The first error in making those.
  const absl::Status& status() const { return status_; }

 private:
  explicit DdsNode(dds_entity_t participant) : participant_(participant) {}
  dds_entity_t Endpoint(const char* name, const dds_topic_descriptor_t* type, bool writes);

  const dds_entity_t participant_;
  absl::Status status_;
};

bool IsLoopback(const std::string& interface);
// Asks every few milliseconds, for at most this long. False if it never held.
bool Within(double most_s, const std::function<bool()>& holds);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVERS_UNITREE_DDS_NODE_H_

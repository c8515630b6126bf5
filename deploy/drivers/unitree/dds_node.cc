#include "deploy/drivers/unitree/dds_node.h"

#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <thread>

#include "absl/strings/str_replace.h"
#include "common/base/files.h"
#include "common/clock.h"

namespace stride {

absl::StatusOr<std::unique_ptr<DdsNode>> DdsNode::Open(const std::string& interface, int domain) {
  if (if_nametoindex(interface.c_str()) == 0)
    return Invalid("--interface: this computer has none named '", interface,
                   "'; `ip link` lists them");
  const std::string configuration =
      absl::StrCat("<General><Interfaces><NetworkInterface name='",
                   absl::StrReplaceAll(
                       interface, {{"&", "&amp;"}, {"<", "&lt;"}, {"'", "&apos;"}, {"$", "&#36;"}}),
                   "'/></Interfaces></General>");
  // Without a domain of our own making, a participant would choose an interface by itself.
  static const dds_entity_t kDomain = dds_create_domain(domain, configuration.c_str());
  const dds_entity_t participant =
      kDomain < 0 ? kDomain : dds_create_participant(domain, nullptr, nullptr);
  if (participant < 0)
    return absl::UnavailableError(
        absl::StrCat("DDS cannot use ", interface,
                     ", which must be up and have an address: ", dds_strretcode(participant)));
  return std::unique_ptr<DdsNode>(new DdsNode(participant));
}

dds_entity_t DdsNode::Endpoint(const char* name, const dds_topic_descriptor_t* type, bool writes) {
  const std::unique_ptr<dds_qos_t, void (*)(dds_qos_t*)> qos(dds_create_qos(), dds_delete_qos);
  // These match a peer of either reliability, and with one message kept a writer never waits.
  dds_qset_reliability(qos.get(), writes ? DDS_RELIABILITY_RELIABLE : DDS_RELIABILITY_BEST_EFFORT,
                       0);
  dds_qset_history(qos.get(), DDS_HISTORY_KEEP_LAST, 1);
  dds_qset_ignorelocal(qos.get(), DDS_IGNORELOCAL_PARTICIPANT);
  const dds_entity_t topic = dds_create_topic(participant_, type, name, nullptr, nullptr);
  const dds_entity_t endpoint = topic < 0 ? topic
                                          : (writes ? dds_create_writer : dds_create_reader)(
                                                participant_, topic, qos.get(), nullptr);
  if (endpoint < 0)
    status_.Update(
        absl::InternalError(absl::StrCat("DDS: ", name, ": ", dds_strretcode(endpoint))));
  return endpoint;
}

bool IsLoopback(const std::string& interface) {
  const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{};
  interface.copy(request.ifr_name, IFNAMSIZ - 1);
  return ioctl(any.get(), SIOCGIFFLAGS, &request) == 0 && (request.ifr_flags & IFF_LOOPBACK) != 0;
}

bool Within(double most_s, const std::function<bool()>& holds) {
  for (const double end_s = SteadySeconds() + most_s; !holds();) {
    if (SteadySeconds() > end_s) return false;
    std::this_thread::sleep_for(Seconds(0.004));
  }
  return true;
}

}  // namespace stride

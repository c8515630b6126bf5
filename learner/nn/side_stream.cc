#include "learner/nn/side_stream.h"

#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace stride {

namespace {

c10::Stream CurrentStream(c10::Device device) {
  return c10::impl::VirtualGuardImpl(device.type()).getStream(device);
}

void Order(const c10::Stream& earlier, const c10::Stream& later) {
  c10::Event event(earlier.device_type());
  event.record(earlier);
  event.block(later);
}

}  // namespace

SideStream::SideStream(c10::Device device) {
  if (device.is_cpu()) return;
  stream_ = c10::impl::VirtualGuardImpl(device.type()).getStreamFromGlobalPool(device);
}

void SideStream::Run(const std::function<void()>& job) const {
  if (stream_) Order(CurrentStream(stream_->device()), *stream_);
  const c10::OptionalStreamGuard on_side(stream_);
  job();
}

void SideStream::Join() const {
  if (stream_) Order(*stream_, CurrentStream(stream_->device()));
}

}  // namespace stride

#include "learner/nn/samples.h"

#include <ATen/ops/index_select.h>

#include "learner/nn/matmul.h"

namespace stride {

namespace {

// Copying from ordinary memory has read all of it when it returns, so there is no need to wait.
template <typename T>
at::Tensor Send(const std::vector<T>& values, c10::Device device) {
  return Borrow(std::span(values)).to(device, /*non_blocking=*/true);
}

int64_t SizeOf(const Batch::Pieces& pieces) {
  int64_t size = 0;
  for (const std::span<const float> piece : pieces) size += std::ssize(piece);
  return size;
}

// Spoils `frames`.
at::Tensor Normalize(const at::Tensor& frames, const Normalizer& normalizer,
                     const at::TensorOptions& working) {
  return frames.sub_(Send(normalizer.mean, frames.device()))
      .mul_(Send(normalizer.gain, frames.device()))
      .to(working);
}

// Fills each row of `out` with as many rows of `table` as fit, in the order of `sources`.
void Gather(const at::Tensor& table, const at::Tensor& sources, const at::Tensor& out) {
  if (out.is_cpu()) {
    const int64_t size = table.element_size(), bytes = size * table.size(1),
                  count = bytes == 0 ? 0 : out.size(1) / table.size(1);
    const int64_t table_stride = size * table.stride(0), out_stride = size * out.stride(0);
    const auto* from = static_cast<const char*>(table.const_data_ptr());
    const int* source = sources.const_data_ptr<int>();
    for (char *row = static_cast<char*>(out.data_ptr()), *end = row + out.size(0) * out_stride;
         row < end; row += out_stride) {
      for (int64_t i = 0; i < count; ++i)
        std::memcpy(row + i * bytes, from + *source++ * table_stride, bytes);
    }
  } else if (out.is_contiguous()) {
    at::Tensor rows = out.view({-1, table.size(1)});
    at::index_select_out(rows, table, 0, sources);
  } else {
    out.copy_(table.index_select(0, sources).view(out.sizes()));
  }
}

}  // namespace

Samples::Samples(const v1::TensorSpec& shape, int64_t steps, Form form,
                 const at::TensorOptions& working)
    : working_(working),
      form_(form),
      copies_(form == Form::kDoubled ? 2 : 1),
      frame_basis_(shape.frame_mirror()),
      critic_basis_(shape.critic_mirror()),
      frame_mirror_(shape.frame_mirror(), working.device()),
      critic_mirror_(shape.critic_mirror(), working.device()),
      action_mirror_(shape.action_mirror(), working.device()),
      inputs_(
          NewOperand(copies_ * steps, frame_mirror_.size() * shape.interface().history(), working)),
      critic_inputs_(NewOperand(copies_ * steps, critic_mirror_.size(), working)),
      actions_(at::empty({copies_ * steps, action_mirror_.size()}, working.dtype(at::kFloat))),
      scalars_(actions_.new_empty({5, copies_ * steps})),
      columns_(scalars_.unbind()) {}

at::Tensor Samples::Upload(const Batch::Pieces& pieces, int64_t width, int64_t block_rows) const {
  const int64_t size = SizeOf(pieces);
  const at::Tensor flat = actions_.new_empty({RoundUp(size, width * block_rows)});
  for (int64_t start = 0; const std::span<const float> piece : pieces) {
    flat.narrow(0, start, std::ssize(piece)).copy_(Borrow(piece), /*non_blocking=*/true);
    start += std::ssize(piece);
  }
  flat.slice(0, size).zero_();
  return flat.view({-1, width});
}

at::Tensor Samples::Fold(const Batch::Pieces& pieces, const MirrorBasis& basis,
                         const Normalizer& normalizer, int64_t block_rows) const {
  const at::Tensor flat = at::empty({RoundUp(SizeOf(pieces), basis.size() * block_rows)});
  const MirrorBasis::Change change = basis.fold().After(normalizer.mean, normalizer.gain);
  for (float* next = flat.data_ptr<float>(); const std::span<const float> piece : pieces)
    change.Apply(piece, std::exchange(next, next + piece.size()));
  flat.slice(0, SizeOf(pieces)).zero_();
  return flat.view({-1, basis.size()}).to(working_);
}

at::Tensor Samples::LoadFrames(const Batch& batch, std::span<const int> order,
                               const Normalizer& normalizer, const Normalizer& critic_normalizer,
                               int64_t block_rows) {
  // Returns the table that the samples themselves came from.
  const auto lay_out = [&](const at::Tensor& raw, const std::vector<int>& rows,
                           const Mirror& mirror, const Normalizer* scale, const at::Tensor& out) {
    const at::Tensor sources = Send(rows, working_.device());
    at::Tensor table;
    for (int copy = copies_ - 1; copy >= 0; --copy) {
      table = copy == 0 ? raw : mirror.Of(raw);
      if (scale != nullptr) table = Normalize(table, *scale, working_);
      Gather(table, sources, out.slice(0, copy, out.size(0), copies_));
    }
    return table;
  };
  const Batch::Sources sources = batch.SourcesOf(order);
  lay_out(Upload(batch.Actions(), action_mirror_.size()), sources.actions, action_mirror_, nullptr,
          actions_);
  if (form_ == Form::kFolded) {
    const at::Tensor frames = Fold(batch.Frames(), frame_basis_, normalizer),
                     rows = Borrow(std::span(sources.frames));
    const int64_t even = frame_basis_.even(), history = inputs_.size(1) / frames.size(1);
    Gather(frames.slice(1, 0, even), rows, inputs_.slice(1, 0, history * even));
    Gather(frames.slice(1, even), rows, inputs_.slice(1, history * even));
    at::Tensor states = Fold(batch.CriticFrames(), critic_basis_, critic_normalizer, block_rows);
    Gather(states, Borrow(std::span(sources.critic_frames)), critic_inputs_);
    return states;
  }
  lay_out(Upload(batch.Frames(), frame_mirror_.size()), sources.frames, frame_mirror_, &normalizer,
          inputs_);
  return lay_out(Upload(batch.CriticFrames(), critic_mirror_.size(), block_rows),
                 sources.critic_frames, critic_mirror_, &critic_normalizer, critic_inputs_);
}

void Samples::LoadScalars(const Batch& batch, std::span<const int> order) {
  const at::Tensor host = at::empty(scalars_.sizes());
  batch.WriteScalars(
      order, copies_,
      {SpanOf(host[0]), SpanOf(host[1]), SpanOf(host[2]), SpanOf(host[3]), SpanOf(host[4])});
  scalars_.copy_(host, /*non_blocking=*/true);
}

}  // namespace stride

#include "learner/nn/mlp_layout.h"

#include <ATen/ops/block_diag.h>
#include <ATen/ops/zeros.h>

#include "learner/nn/tensors.h"

namespace stride {

namespace {

v1::MirrorMap SwapHalves(int width) {
  v1::MirrorMap map;
  for (int i = 0; i < width; ++i) {
    map.add_sources((i + width / 2) % width);
    map.add_signs(1);
  }
  return map;
}

at::Tensor ChangeRows(const MirrorBasis::Change& change, const at::Tensor& rows, bool variances) {
  const at::Tensor changed = at::empty(rows.sizes());
  (variances ? change.Squared() : change)
      .Apply(SpanOf(rows.contiguous()), changed.data_ptr<float>());
  return changed;
}

}  // namespace

MlpLayout MlpLayout::Symmetric(const v1::MirrorMap& frame, const v1::MirrorMap& outputs,
                               bool folded) const {
  MlpLayout layout = *this;
  layout.folded_ = folded;
  for (int i = 0; i <= layers(); ++i) {
    const v1::MirrorMap& mirror =
        layout.mirrors_.emplace_back(i == 0          ? frame
                                     : i == layers() ? outputs
                                                     : SwapHalves(widths_[i]));
    layout.bases_.emplace_back(mirror, widths_[i] / mirror.sources_size());
  }
  return layout;
}

int64_t MlpLayout::size() const {
  int64_t size = extras_;
  for (int i = 0; i < layers(); ++i) {
    for (int side = 0; side < sides(); ++side)
      size += (Width(i, side) + (side == 0)) * Width(i + 1, side);
  }
  return size;
}

MlpLayout::Layers MlpLayout::Split(const at::Tensor& flat) const {
  Layers split;
  int64_t offset = 0;
  const auto take = [&](int64_t size) {
    return flat.narrow(0, std::exchange(offset, offset + size), size);
  };
  for (int i = 0; i < layers(); ++i) {
    std::vector<at::Tensor>& matrices = split.weights.emplace_back();
    for (int side = 0; side < sides(); ++side)
      matrices.push_back(
          take(Width(i, side) * Width(i + 1, side)).view({Width(i, side), Width(i + 1, side)}));
    split.biases.push_back(take(Width(i + 1, 0)));
  }
  split.extras = take(extras_);
  return split;
}

v1::MirrorMap MlpLayout::Tie() const {
  v1::MirrorMap map;
  if (mirrors_.empty()) return map;
  const auto add_row = [&](int start, const v1::MirrorMap& out, float sign) {
    for (int j = 0; j < out.sources_size(); ++j) {
      map.add_sources(start + out.sources(j));
      map.add_signs(sign * out.signs(j));
    }
  };
  for (int layer = 0; layer < layers() && !folded_; ++layer) {
    const v1::MirrorMap &in = mirrors_[layer], &out = mirrors_[layer + 1];
    const int start = map.sources_size();
    for (int i = 0; i < widths_[layer]; ++i) {
      const int entry = i % in.sources_size();
      add_row(start + (i - entry + in.sources(entry)) * widths_[layer + 1], out, in.signs(entry));
    }
    add_row(map.sources_size(), out, 1);
  }
  for (int j = 0, start = map.sources_size(); j < extras_; ++j) {
    map.add_sources(start + mirrors_.back().sources(j));
    map.add_signs(1);
  }
  return map;
}

MlpLayout MlpLayout::Other() const {
  MlpLayout other = *this;
  other.folded_ = !folded_ && !mirrors_.empty();
  return other;
}

at::Tensor MlpLayout::ToOther(const at::Tensor& flat, bool variances) const {
  if (mirrors_.empty()) return flat;
  const MlpLayout other = Other();
  const at::Tensor result = at::zeros({other.size()});
  const Layers from = Split(flat), to = other.Split(result);
  for (int i = 0; i < layers(); ++i) {
    const MirrorBasis &in = bases_[i], &out = bases_[i + 1];
    const auto change = [&](const MirrorBasis& basis, const at::Tensor& rows) {
      return ChangeRows(folded_ ? basis.unfold() : basis.fold(), rows, variances);
    };
    const at::Tensor biases = at::zeros({out.size()});
    biases.narrow(0, 0, from.biases[i].numel()).copy_(from.biases[i]);
    to.biases[i].copy_(change(out, biases).narrow(0, 0, to.biases[i].numel()));
    const at::Tensor whole = change(out, change(in, at::block_diag(from.weights[i]).t()).t());
    for (int64_t row = 0, column = 0; const at::Tensor& matrix : to.weights[i]) {
      matrix.copy_(whole.narrow(0, row, matrix.size(0)).narrow(1, column, matrix.size(1)));
      row += matrix.size(0);
      column += matrix.size(1);
    }
  }
  to.extras.copy_(from.extras);
  return result;
}

}  // namespace stride

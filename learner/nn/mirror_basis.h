#ifndef STRIDE_LEARNER_NN_MIRROR_BASIS_H_
#define STRIDE_LEARNER_NN_MIRROR_BASIS_H_

#include <span>
#include <vector>

#include "stride/v1/rollout.pb.h"

namespace stride {

// An orthonormal basis in which a mirror is diagonal. A vector's even numbers, which the mirror
// keeps, come first, and then its odd ones, which it negates. A symmetric layer joins only even to
// even and odd to odd, so in this basis it takes half the arithmetic.
class MirrorBasis {
 public:
  // Each number of the result is a weighted sum of two others, plus an offset.
  struct Change {
    struct Entry {
      int first, second;
      float first_weight, second_weight, offset = 0;
    };

    // Of each row.
    void Apply(std::span<const float> rows, float* out) const;
    // The same after (x - mean) * gain.
    Change After(std::span<const float> mean, std::span<const float> gain) const;
    // What it does to variances.
    Change Squared() const;

    std::vector<Entry> entries;
  };

  // Of this many vectors end to end, with the even numbers of all of them first.
  explicit MirrorBasis(const v1::MirrorMap& mirror, int copies = 1);

  int size() const { return static_cast<int>(fold_.entries.size()); }
  int even() const { return even_; }
  const Change& fold() const { return fold_; }
  const Change& unfold() const { return unfold_; }

 private:
  int even_ = 0;
  Change fold_, unfold_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MIRROR_BASIS_H_

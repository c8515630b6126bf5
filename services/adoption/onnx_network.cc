#include "services/adoption/onnx_network.h"

#include <onnx/onnx_pb.h>

#include <cstring>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "common/base/sealed_file.h"
#include "common/policy/policy.h"
#include "common/task/diagnostics.h"
#include "services/export/onnx_export.h"

namespace stride {

namespace {

constexpr std::string_view kOperators =
    "Gemm, MatMul, Add, Sub, Mul and Div by constants, Elu, Relu, Tanh, a final Clip, and those "
    "that only reshape";

struct Tensor {
  std::vector<int64_t> shape;
  std::vector<double> values;
  double At(size_t i) const { return values[values.size() == 1 ? 0 : i]; }
};

template <typename Number>
std::vector<double> Decode(std::string_view bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  return {numbers.begin(), numbers.end()};
}

const onnx::AttributeProto* Find(const onnx::NodeProto& node, std::string_view name) {
  const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
  return found == node.attribute().end() ? nullptr : &*found;
}

double Number(const onnx::NodeProto& node, std::string_view name, double otherwise) {
  const onnx::AttributeProto* attribute = Find(node, name);
  return attribute == nullptr ? otherwise
         : attribute->has_f() ? attribute->f()
                              : static_cast<double>(attribute->i());
}

double Arithmetic(const std::string& type, double a, double b) {
  return type == "Add" ? a + b : type == "Sub" ? a - b : type == "Mul" ? a * b : a / b;
}

Tensor Transposed(const Tensor& matrix) {
  const int64_t rows = matrix.shape[0], columns = matrix.shape[1];
  Tensor result{{columns, rows}, matrix.values};
  for (int64_t i = 0; i < rows * columns; ++i)
    result.values[i % columns * rows + i / columns] = matrix.values[i];
  return result;
}

// Follows the one value that flows from the graph's input to its output.
class GraphReader {
 public:
  explicit GraphReader(Path folder) : folder_(std::move(folder)) {}

  absl::StatusOr<OnnxNetwork> Read(const onnx::GraphProto& graph) {
    for (const onnx::TensorProto& tensor : graph.initializer()) {
      ABSL_ASSIGN_OR_RETURN(constants_[tensor.name()], TensorOf(tensor));
    }
    // An operator that cannot run says more than the state that it would need as input.
    for (const onnx::NodeProto& node : graph.node()) {
      if (!IsKnown(node))
        return Invalid("Stride cannot run the operator ", Quoted(node.op_type()), ". It runs ",
                       kOperators);
    }
    ABSL_RETURN_IF_ERROR(Begin(graph));
    for (const onnx::NodeProto& node : graph.node()) {
      if (flowing_ == graph.output(0).name()) break;
      ABSL_RETURN_IF_ERROR(
          At(absl::StrCat("the operator ", node.op_type(), " that gives ", Quoted(node.output(0))),
             Apply(node)));
    }
    if (flowing_ != graph.output(0).name())
      return Invalid("its first output does not come from its input");
    if (!layer_is_open_) {
      if (used_.empty() || used_.back() != Activation::kTanh || !IsPlain())
        return Invalid("it must end in a dense layer, or in one and a Tanh");
      network_.activations.output = Activation::kTanh;
      used_.pop_back();
    }
    if (!used_.empty()) network_.activations.hidden = used_[0];
    if (std::cmp_not_equal(std::ranges::count(used_, network_.activations.hidden), used_.size()))
      return Invalid("its hidden layers must all have the same one of Elu, Relu and Tanh");
    return std::move(network_);
  }

 private:
  static bool IsOneOf(const onnx::NodeProto& node, std::initializer_list<std::string_view> types) {
    return std::ranges::count(types, node.op_type()) > 0;
  }
  static bool Reshapes(const onnx::NodeProto& node) {
    return IsOneOf(node, {"Identity", "Flatten", "Reshape", "Squeeze", "Unsqueeze", "Cast"});
  }
  static bool IsArithmetic(const onnx::NodeProto& node) {
    return IsOneOf(node, {"Add", "Sub", "Mul", "Div"});
  }
  static bool IsKnown(const onnx::NodeProto& node) {
    return (node.domain().empty() || node.domain() == "ai.onnx") && node.output_size() == 1 &&
           (Reshapes(node) || IsArithmetic(node) ||
            IsOneOf(node, {"Constant", "Transpose", "Sqrt", "Gemm", "MatMul", "Elu", "Relu", "Tanh",
                           "Clip"}));
  }

  absl::StatusOr<std::string> ExternalBytes(const onnx::TensorProto& tensor) {
    std::map<std::string, std::string> keys;
    for (const auto& entry : tensor.external_data()) keys[entry.key()] = entry.value();
    const std::string& file = keys["location"];
    if (Path(file).filename() != file)
      return Invalid("its weights must be in a file beside it, and not in ", Quoted(file));
    if (!files_.contains(file)) {
      ABSL_ASSIGN_OR_RETURN(files_[file], ReadFile(folder_ / file, kPolicyFile.max_bytes));
    }
    size_t offset = 0, length = std::string::npos;
    if ((keys.contains("offset") && !absl::SimpleAtoi(keys["offset"], &offset)) ||
        (keys.contains("length") && !absl::SimpleAtoi(keys["length"], &length)) ||
        offset > files_[file].size())
      return Invalid(file, " does not have the tensor ", Quoted(tensor.name()));
    return files_[file].substr(offset, length);
  }

  absl::StatusOr<Tensor> TensorOf(const onnx::TensorProto& tensor) {
    ABSL_ASSIGN_OR_RETURN(const std::string bytes,
                          tensor.data_location() == onnx::TensorProto::EXTERNAL
                              ? ExternalBytes(tensor)
                              : tensor.raw_data());
    Tensor result{{tensor.dims().begin(), tensor.dims().end()}, {}};
    const auto take = [&](const auto& listed) {
      result.values = Decode<typename std::decay_t<decltype(listed)>::value_type>(bytes);
      result.values.insert(result.values.end(), listed.begin(), listed.end());
    };
    if (tensor.data_type() == onnx::TensorProto::FLOAT)
      take(tensor.float_data());
    else if (tensor.data_type() == onnx::TensorProto::DOUBLE)
      take(tensor.double_data());
    else if (tensor.data_type() == onnx::TensorProto::INT64)
      take(tensor.int64_data());
    else
      return Invalid("the tensor ", Quoted(tensor.name()), " is of the type ",
                     onnx::TensorProto::DataType_Name(
                         static_cast<onnx::TensorProto::DataType>(tensor.data_type())),
                     "; export the network in float32");
    double size = 1;
    for (const int64_t extent : result.shape) size *= extent > 0 ? static_cast<double>(extent) : 0;
    if (size != static_cast<double>(result.values.size()))
      return Invalid("the tensor ", Quoted(tensor.name()), " is cut short or damaged");
    return result;
  }

  absl::Status Begin(const onnx::GraphProto& graph) {
    std::vector<std::string> names;
    int64_t width = 0;
    for (const onnx::ValueInfoProto& input : graph.input()) {
      if (constants_.contains(input.name())) continue;
      names.push_back(flowing_ = input.name());
      const auto& extents = input.type().tensor_type().shape().dim();
      width = extents.empty() || extents.size() > 2 ? 0 : extents.rbegin()->dim_value();
    }
    if (names.size() != 1 || graph.output().empty())
      return Invalid("a feed-forward policy has one input and an output, but its inputs are [",
                     absl::Utf8SafeCEscape(absl::StrJoin(names, ", ")), "]");
    if (width <= 0 || width > 1 << 16)
      return Invalid("its input must have the shape [batch, size], with a fixed size");
    Settle(width);
    return absl::OkStatus();
  }

  // The flowing value is now this wide, with nothing done to it.
  void Settle(size_t width) {
    means_.assign(width, 0);
    gains_.assign(width, 1);
  }
  bool IsPlain() const {
    return std::ranges::all_of(means_, [](double mean) { return mean == 0; }) &&
           std::ranges::all_of(gains_, [](double gain) { return gain == 1; });
  }

  absl::Status Apply(const onnx::NodeProto& node) {
    std::vector<const Tensor*> operands;
    int flowing = 0;
    for (const std::string& name : node.input()) {
      const auto constant = constants_.find(name);
      operands.push_back(constant == constants_.end() ? nullptr : &constant->second);
      flowing += name == flowing_;
      if (!name.empty() && name != flowing_ && operands.back() == nullptr)
        return Invalid("the network branches, and Stride runs only a chain of layers");
    }
    operands.resize(3);
    if (flowing == 0) return Fold(node, operands[0], operands[1]);
    const bool first = node.input(0) == std::exchange(flowing_, node.output(0));
    if (flowing > 1 || (!first && !IsOneOf(node, {"Add", "Mul"})))
      return Invalid("only its first operand may depend on the input");
    if (Reshapes(node)) {
      const double type = Number(node, "to", onnx::TensorProto::FLOAT);
      return type == double{onnx::TensorProto::FLOAT} || type == double{onnx::TensorProto::DOUBLE}
                 ? absl::OkStatus()
                 : Invalid("it must give float32");
    }
    if (network_.output_clip)
      return Invalid("it follows a Clip, which Stride runs only as the last operator");
    if (IsArithmetic(node)) return Adjust(node.op_type(), operands[first ? 1 : 0]);
    if (IsOneOf(node, {"Gemm", "MatMul"})) return AddLayer(node, operands[1], operands[2]);
    if (node.op_type() == "Clip") {
      const auto bound = [&](int i, const char* name) {
        return operands[i] == nullptr || operands[i]->values.empty() ? Number(node, name, NAN)
                                                                     : operands[i]->At(0);
      };
      network_.output_clip = bound(2, "max");
      return bound(1, "min") == -*network_.output_clip
                 ? absl::OkStatus()
                 : Invalid("its bounds must be equal and opposite");
    }
    if (!IsOneOf(node, {"Elu", "Relu", "Tanh"})) return Invalid("Stride runs it only on constants");
    if (!std::exchange(layer_is_open_, false)) return Invalid("it must follow a dense layer");
    used_.push_back(node.op_type() == "Elu"    ? Activation::kElu
                    : node.op_type() == "Relu" ? Activation::kRelu
                                               : Activation::kTanh);
    return Number(node, "alpha", 1) == 1 ? absl::OkStatus() : Invalid("its alpha must be 1");
  }

  // An operator on constants alone.
  absl::Status Fold(const onnx::NodeProto& node, const Tensor* a, const Tensor* b) {
    Tensor result;
    if (const onnx::AttributeProto* value = Find(node, "value");
        node.op_type() == "Constant" && value != nullptr) {
      ABSL_ASSIGN_OR_RETURN(result, TensorOf(value->t()));
    } else if (a != nullptr && node.op_type() == "Transpose" && a->shape.size() == 2) {
      result = Transposed(*a);
    } else if (a != nullptr && (node.op_type() == "Sqrt" || Reshapes(node))) {
      result = *a;
      // A vector's shape does not matter, and a matrix's new one is not known here.
      if (!IsOneOf(node, {"Sqrt", "Identity", "Cast"})) result.shape = {std::ssize(a->values)};
      for (double& number : result.values)
        number = node.op_type() == "Sqrt" ? std::sqrt(number) : number;
    } else if (IsArithmetic(node) && a != nullptr && b != nullptr &&
               (a->values.size() == 1 || b->values.size() == 1 ||
                a->values.size() == b->values.size())) {
      result = a->values.size() == 1 ? *b : *a;
      for (size_t i = 0; i < result.values.size(); ++i)
        result.values[i] = Arithmetic(node.op_type(), a->At(i), b->At(i));
    } else {
      return Invalid("Stride cannot work it out for these constants");
    }
    constants_[node.output(0)] = std::move(result);
    return absl::OkStatus();
  }

  absl::Status Adjust(const std::string& type, const Tensor* by) {
    const size_t width = gains_.size();
    if (by == nullptr || (by->values.size() != 1 && by->values.size() != width))
      return Invalid("it needs one number, or ", width);
    const bool scales = type == "Mul" || type == "Div";
    for (size_t i = 0; i < width; ++i) {
      if (layer_is_open_) {
        OnnxLayer& layer = network_.layers.back();
        layer.biases[i] = Arithmetic(type, layer.biases[i], by->At(i));
        for (size_t k = i; scales && k < layer.weights.size(); k += width)
          layer.weights[k] = Arithmetic(type, layer.weights[k], by->At(i));
      } else if (scales) {
        gains_[i] = Arithmetic(type, gains_[i], by->At(i));
      } else {
        means_[i] -= Arithmetic(type, 0, by->At(i)) / gains_[i];
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddLayer(const onnx::NodeProto& node, const Tensor* matrix, const Tensor* biases) {
    if (layer_is_open_)
      return Invalid("it follows another dense layer with no activation between them");
    if (matrix == nullptr || matrix->shape.size() != 2 || Number(node, "transA", 0) != 0)
      return Invalid("it must multiply its input by a matrix");
    const Tensor weights = Number(node, "transB", 0) != 0 ? Transposed(*matrix) : *matrix;
    const size_t outputs = weights.shape[1];
    if (weights.values.empty() || std::cmp_not_equal(weights.shape[0], gains_.size()) ||
        (biases != nullptr && biases->values.size() != 1 && biases->values.size() != outputs))
      return Invalid("its shapes do not fit an input of ", gains_.size());
    if (network_.layers.empty()) {
      network_.input_means = means_;
      network_.input_gains = gains_;
      Settle(gains_.size());
    }
    OnnxLayer& layer =
        network_.layers.emplace_back(OnnxLayer{weights.values, std::vector<double>(outputs)});
    const double alpha = Number(node, "alpha", 1), beta = Number(node, "beta", 1);
    for (size_t i = 0; i < outputs && biases != nullptr; ++i)
      layer.biases[i] = beta * biases->At(i);
    for (size_t k = 0; k < layer.weights.size(); ++k) {
      layer.weights[k] *= alpha * gains_[k / outputs];
      layer.biases[k % outputs] -= layer.weights[k] * means_[k / outputs];
    }
    Settle(outputs);
    layer_is_open_ = true;
    return absl::OkStatus();
  }

  const Path folder_;
  std::map<std::string, std::string> files_;
  std::map<std::string, Tensor> constants_;
  OnnxNetwork network_;
  std::string flowing_;
  // Whether the flowing value is the last layer's, before any activation.
  bool layer_is_open_ = false;
  // Otherwise it is (x - means_) * gains_, of the input or of the last activation.
  std::vector<double> means_, gains_;
  std::vector<Activation> used_;
};

// The control path stops the clock in place of these nodes.
void DropClockNodes(onnx::GraphProto* graph) {
  auto& nodes = *graph->mutable_node();
  const auto last = std::ranges::find_if(nodes, [](const onnx::NodeProto& node) {
    return node.output_size() == 1 && node.output(0) == kOnnxStoppedClock;
  });
  if (last == nodes.end() || graph->input().empty()) return;
  nodes.erase(nodes.begin(), last + 1);
  graph->mutable_input(0)->set_name(kOnnxStoppedClock);
}

}  // namespace

absl::StatusOr<OnnxNetwork> ReadOnnx(const Path& path, bool own) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kPolicyFile.max_bytes));
  onnx::ModelProto model;
  if (!model.ParseFromString(bytes) || !model.has_graph())
    return Invalid(path.string(), ": not an ONNX file, or one that is cut short");
  if (own) DropClockNodes(model.mutable_graph());
  auto network = GraphReader(path.parent_path()).Read(model.graph());
  ABSL_RETURN_IF_ERROR(At(path.string(), network.status()));
  for (const auto& entry : model.metadata_props()) network->metadata[entry.key()] = entry.value();
  network->sha256 = Sha256(bytes);
  return network;
}

}  // namespace stride

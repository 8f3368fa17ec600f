#include "models/piper/export.h"

#include <algorithm>
#include <cmath>

namespace syrinx::piper {
namespace {

constexpr int kWidestStep = 64;
// Some of what is made from a layer grows with the square of its width.
constexpr int kMostChannels = 4096;

}  // namespace

Export::Export(Loader& loader) : loader_(loader), nodes_(readOnnxNodes(loader.weights().file())) {
  for (const OnnxNode& node : nodes_) {
    if ((node.type != "Conv" && node.type != "ConvTranspose") || node.inputs.size() < 2) continue;
    const std::string& name = node.inputs.back();  // The weight's, where there is no bias.
    convolutions_[name.substr(0, name.rfind('.'))] = &node;
  }
  if (!has("enc_p.proj") || !has("dec.conv_pre")) refuse("this is not a Piper voice");
}

void Export::refuse(const std::string& problem) const { throw BadFile(loader_.weights().file().path(), problem); }

const OnnxNode& Export::convolution(const std::string& module) const {
  if (!has(module)) refuse("there is no layer " + module);
  return *convolutions_.at(module);
}

FilterShape Export::shapeOf(const std::string& module) const {
  const OnnxNode& node = convolution(module);
  const auto step = [&](const char* name) {
    const auto found = node.integers.find(name);
    const int64_t value = found == node.integers.end() ? 1 : found->second;
    if (value < 1 || value > kWidestStep) refuse(module + " has unusable " + name);
    return static_cast<int>(value);
  };
  const std::vector<int> axes = loader_.weights().shapeOf(node.inputs[1]);
  if (axes.size() != 3) refuse(module + " is not a convolution along one axis");
  if (std::max(axes[0], axes[1]) > kMostChannels) refuse(module + " is too wide");
  const bool transposed = node.type == "ConvTranspose";
  const FilterShape shape{axes[!transposed], axes[transposed], axes[2], step("dilations"), step("strides")};
  const bool usable = transposed ? shape.taps % shape.stride == 0 : shape.stride == 1 && shape.taps % 2 == 1;
  if (!usable || shape.taps > 2 * kWidestStep) refuse(module + " has a shape that Piper's voices do not");
  return shape;
}

FilterWeights Export::read(const std::string& module) const {
  const std::vector<std::string>& inputs = convolution(module).inputs;
  const std::vector<int> axes = loader_.weights().shapeOf(inputs[1]);
  return {loader_.read(inputs[1], {axes.begin(), axes.end()}),
          inputs.size() > 2 ? loader_.read(inputs[2], {shapeOf(module).outputs}) : std::vector<float>()};
}

Filter Export::filter(const std::string& module, Arithmetic arithmetic) const {
  return loader_.filter(module, shapeOf(module), arithmetic, [&] { return read(module); });
}

Filter Export::filter(const std::string& module, Span outputs, Arithmetic arithmetic) const {
  FilterShape shape = shapeOf(module);
  if (outputs.end > shape.outputs) refuse(module + " has too few outputs");
  shape.outputs = outputs.size();
  return loader_.filter(numbered(module, outputs.begin), shape, arithmetic, [&] {
    const auto some = [&](const std::vector<float>& values, int each) {
      return std::vector(values.begin() + outputs.begin * each, values.begin() + outputs.end * each);
    };
    const FilterWeights all = read(module);
    return FilterWeights{some(all.weights, shape.inputs * shape.taps), some(all.bias, !all.bias.empty())};
  });
}

Filter Export::conditioning(const std::string& module) const {
  return loader_.weights().has("emb_g.weight") ? filter(module, Arithmetic::kFp32) : nullptr;
}

LayerNorm Export::norm(const std::string& module, int channels) const {
  return {loader_.tensor(module + ".gamma", 1, channels), loader_.tensor(module + ".beta", 1, channels)};
}

Tensor Export::table(const std::string& name) const {
  const std::vector<int> axes = loader_.weights().shapeOf(name);
  if (axes.size() < 2) refuse(name + " is not a table");
  if (axes.back() > kMostChannels) refuse(name + " is too wide");
  return loader_.tensor(name, axes.end()[-2], axes.back());
}

const OnnxNode* Export::userOf(const std::string& value, const std::string& type) const {
  const auto found = std::ranges::find_if(nodes_, [&](const OnnxNode& node) {
    return node.type == type && node.inputs.size() == 2 && std::ranges::count(node.inputs, value);
  });
  return found == nodes_.end() ? nullptr : &*found;
}

const OnnxNode* Export::makerOf(const std::string& value, const std::string& type) const {
  const auto found = std::ranges::find(nodes_, value, &OnnxNode::output);
  return found != nodes_.end() && found->type == type && !found->inputs.empty() ? &*found : nullptr;
}

// The layer then has new weights, and reads x · (1 + erf …) itself.
bool Export::halvesGelu(const std::string& module) const {
  const std::vector<std::string>& inputs = convolution(module).inputs;
  const OnnxNode* const product = makerOf(inputs[0], "Mul");
  return inputs[1] != module + ".weight" && product && makerOf(product->inputs.back(), "Add");
}

// Some exports give this table the name of an input that the voice lacks.
Tensor Export::tokenEmbeddings() const {
  const OnnxNode* const lookUp = userOf("input", "Gather");
  if (!lookUp) refuse("there is no table of phonemes");
  return table(lookUp->inputs[0]);
}

// The graph has (x − m) · exp(−logs), with none, some or all of the factor folded.
float Export::durationScale() const {
  const OnnxNode* const centring = userOf("dp.flows.0.m", "Sub");
  const OnnxNode* const scaling = centring ? userOf(centring->output, "Mul") : nullptr;
  if (!scaling) refuse("the duration predictor is not of the kind that Piper trains");
  return constant(scaling->inputs[scaling->inputs[0] == centring->output], 2)[0];
}

std::vector<float> Export::constant(const std::string& value, int depth) const {
  const OnnxNode* const exponential = makerOf(value, "Exp");
  const OnnxNode* const maker = exponential ? exponential : makerOf(value, "Neg");
  if (!maker || depth == 0) return loader_.read(value, {2});
  std::vector<float> values = constant(maker->inputs[0], depth - 1);
  for (float& each : values) each = exponential ? std::exp(each) : -each;
  return values;
}

Tensor conditioned(Ops& ops, const Tensor& x, const Filter& conditioning, const Tensor& speaker) {
  return conditioning ? ops.pointwise(x, {.shift = ops.convolve(speaker, conditioning)}) : x;
}

}  // namespace syrinx::piper

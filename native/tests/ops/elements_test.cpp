#include <cmath>

#include "tests/support/trials.h"

namespace syrinx {
namespace {

Tensor anyBatch(Maker& make, float low = -1, float high = 1) {
  const int channels = make.channelCount();
  return make.batch(make.lengths(), channels, low, high);
}

TEST_CASE("values come back as they were uploaded, through any view") {
  forSeeds(20, [](Random& random) {
    Maker make(testedOps(), random);
    const int channels = make.channelCount();
    const std::vector<float> values = make.reals(channels * make.between(0, 300));
    CHECK(make.ops.download(make.place(values, channels)) == values);
  });
}

TEST_CASE("gather and the joins move values unchanged") {
  checkAgainstReference(20, 0, [](Maker& make) {
    const Tensor table = anyBatch(make);
    std::vector<int> rows(make.between(1, 40));
    for (int& row : rows) row = make.between(0, table.rows() - 1);
    const Tensor picked = make.ops.gather(table, rows);
    return make.ops.joinChannels({make.ops.joinSequences({picked, table}), make.tensor(rows.size() + table.rows(), 3)});
  });
}

TEST_CASE("megabytes of values, and thousands of indices, move unchanged") {
  for (const int channels : {700, 1'400'000}) {
    const std::vector<float> values = Random(1).reals(2'800'000);
    CHECK((testedOps().download(testedOps().upload(values, channels)) == values));
  }
  checkAgainstReference(1, 0, [](Maker& make) {
    std::vector<int> rows(5000);
    for (int& row : rows) row = make.between(0, 99);
    return make.ops.gather(make.tensor(100, 5), rows);
  });
}

TEST_CASE("every activation matches the reference") {
  for (int index = 0; index <= static_cast<int>(Activation::kCos); ++index) {
    CAPTURE(index);
    const auto activation = static_cast<Activation>(index);
    const bool positive = activation == Activation::kLog || activation == Activation::kInverseRoot;
    checkAgainstReference(8, kFp32Tolerance, [&](Maker& make) {
      const float reach = make.oneOf({1, 4, 20});
      const Tensor x = anyBatch(make, positive ? 1e-6f : -reach, reach);
      return make.ops.pointwise(x, make.pointwise(activation, x.channels()));
    });
  }
}

TEST_CASE("activations that level off do so for any input") {
  for (const Activation activation :
       {Activation::kSilu, Activation::kGelu, Activation::kErfGelu, Activation::kSigmoid, Activation::kTanh}) {
    CAPTURE(activation);
    checkAgainstReference(1, kFp32Tolerance, [&](Maker& make) {
      std::vector<float> values{0};
      for (float size = 1e-20f; size < 1e20f; size *= 3) values.insert(values.end(), {size, -size});
      return make.ops.pointwise(make.place(values, values.size()), {activation});
    });
  }
}

TEST_CASE("every combination matches the reference") {
  for (int index = 0; index <= static_cast<int>(Combination::kAngle); ++index) {
    CAPTURE(index);
    checkAgainstReference(8, kFp32Tolerance, [&](Maker& make) {
      const Tensor a = anyBatch(make, -8, 8);
      return make.ops.combine(a, static_cast<Combination>(index), make.tensor(a.rows(), a.channels(), -8, 8));
    });
  }
}

TEST_CASE("angles are right on the axes and at the origin, whatever the sign of a zero") {
  checkAgainstReference(1, kFp32Tolerance, [](Maker& make) {
    std::vector<float> real, imaginary;
    for (const float a : {-2.f, -1e-20f, -0.f, 0.f, 2.f}) {
      for (const float b : {-2.f, -0.f, 0.f, 1e-20f, 2.f}) real.push_back(a), imaginary.push_back(b);
    }
    return make.ops.combine(make.ops.upload(real, 25), Combination::kAngle, make.ops.upload(imaginary, 25));
  });
}

TEST_CASE("layer norm matches the reference") {
  checkAgainstReference(30, kFp32Tolerance, [](Maker& make) {
    const Tensor x = anyBatch(make, -1, 3);
    return make.ops.layerNorm(x, make.norm(x.channels()));
  });
}

TEST_CASE("summaries match the reference") {
  checkAgainstReference(30, kFp32Tolerance, [](Maker& make) {
    const Tensor x = anyBatch(make, -2, 5);
    return make.ops.summarize(x.sliceRows({0, x.rows()}));
  });
}

TEST_CASE("a small variance survives a large mean and many rows") {
  // Summing squares in fp32 would be off by 1000² · 2⁻²⁴, or 0.06.
  checkAgainstReference(2, 1e-4, [](Maker& make) { return make.ops.summarize(make.tensor(20'000, 19, 999, 1001)); });
}

TEST_CASE("standardize gives each channel the wanted mean and deviation") {
  Maker make(testedOps(), Random(1));
  Ops& ops = make.ops;
  const Tensor x = make.tensor(300, 21, 2, 9), gain = make.tensor(1, 21), bias = make.tensor(1, 21);
  const Tensor after = ops.summarize(ops.pointwise(x, ops.standardize(ops.summarize(x), gain, bias, 0)));
  checkClose({ops, after.sliceRow(kMean)}, {ops, bias}, kFp32Tolerance);
  checkClose({ops, after.sliceRow(kVariance)}, {ops, ops.combine(gain, Combination::kMultiply, gain)}, kFp32Tolerance);
}

TEST_CASE("choose gives the likeliest class and its probability") {
  checkAgainstReference(30, kFp32Tolerance, [](Maker& make) {
    const float offset = make.oneOf({-500, 0, 500});
    const Tensor logits = make.tensor(5, make.oneOf({1, 5, 16, 37, 8193}), offset - 10, offset + 10);
    std::vector<float> flat;
    for (const Choice& choice : make.ops.choose(logits)) {
      flat.insert(flat.end(), {static_cast<float>(choice.index), choice.probability});
    }
    return make.ops.upload(flat, 2);
  });
}

TEST_CASE("choose takes the first of equals, and stays in range when the logits are not numbers") {
  Ops& ops = testedOps();
  const Choice tied = ops.choose(ops.filled(1, 40, 3)).at(0);
  CHECK(tied.index == 0);
  CHECK(tied.probability == doctest::Approx(1.0 / 40));
  const int index = ops.choose(ops.filled(1, 40, NAN)).at(0).index;
  CHECK((0 <= index && index < 40));
}

}  // namespace
}  // namespace syrinx

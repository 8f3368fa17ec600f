#include "core/weight_file.h"

#include <sys/stat.h>

#include <cmath>

#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/weight_files.h"

namespace syrinx {
namespace {

using namespace weight_files;

void forFormats(const std::function<void(const Scratch&, const string& name, const string& bytes)>& test) {
  const std::pair<string, string> files[] = {
      {"model.safetensors", soundSafetensors()}, {"model.onnx", soundOnnx()}, {"model.pt", soundCheckpoint()}};
  for (const auto& file : files) {
    CAPTURE(file.first);
    test(Scratch(), file.first, file.second);
  }
}

// The message of the BadFile, or nothing if the tensor can be read. Any other exception fails the test.
string complaint(const std::filesystem::path& path, const string& name = "bias", const Shape& shape = {2}) {
  try {
    WeightFile(path).read(name, shape);
    return "";
  } catch (const BadFile& error) {
    CHECK(string(error.what()).starts_with(path.string() + ": "));
    return error.what();
  }
}

TEST_CASE("tensors are read by name, axes of length 1 aside") {
  forFormats([](const Scratch& scratch, const string& name, const string& bytes) {
    const WeightFile file(scratch.write(name, bytes));
    CHECK(file.read("matrix", {1, 2, 3}) == kMatrix);
    CHECK(file.read("bias", {2}) == kBias);
  });
}

TEST_CASE("fp16 is read exactly, whole or by rows") {
  const Scratch scratch;
  const std::filesystem::path path = scratch.write(
      "model.safetensors", safetensors(R"({"half":{"dtype":"F16","shape":[3,2],"data_offsets":[0,12]},
                                           "broken":{"dtype":"F16","shape":[1],"data_offsets":[12,14]}})",
                                       bytesOf<uint16_t>({0x3c00, 0xc100, 0, 0x0001, 0x7bff, 0x3555, 0x7c00})));
  const WeightFile file(path);
  CHECK(file.read("half", {3, 2}) == std::vector<float>{1, -2.5, 0, 0x1p-24, 65504, 0x1.554p-2});
  CHECK(file.readRows("half", {3, 2}, 1, 1) == std::vector<float>{0, 0x1p-24});
  CHECK_THROWS_AS(file.readRows("half", {3, 2}, 2, 2), std::invalid_argument);
  CHECK(complaint(path, "broken", {1}).ends_with("not finite"));
}

TEST_CASE("an ONNX initialiser is also found by its use") {
  const Scratch scratch;
  const std::filesystem::path path = scratch.write("model.onnx", soundOnnx());
  CHECK(WeightFile(path).read("/layer/Conv:1", {2, 3}) == kMatrix);
  CHECK(complaint(path, "/layer/Conv:0").ends_with("there is no tensor /layer/Conv:0"));
}

TEST_CASE("a tensor that is not the one expected is refused by name") {
  forFormats([](const Scratch& scratch, const string& name, const string& bytes) {
    const std::filesystem::path path = scratch.write(name, bytes);
    CHECK(complaint(path, "other").ends_with("there is no tensor other"));
    CHECK(complaint(path, "matrix", {3, 2}).ends_with(", not [3, 2]"));
    CHECK(complaint(path, "count", {1}).ends_with("count is not stored as fp32 or fp16"));
    CHECK(complaint(path, "broken", {1}).ends_with("broken holds values that are not finite"));
  });
}

TEST_CASE("what is missing or no regular file is refused without waiting") {
  const Scratch scratch;
  REQUIRE(mkfifo((scratch.path() / "pipe").c_str(), 0600) == 0);
  CHECK(complaint(scratch.path() / "missing").ends_with("No such file or directory"));
  CHECK(complaint(scratch.path()).ends_with("not a regular file"));
  CHECK(complaint(scratch.path() / "pipe").ends_with("not a regular file"));
}

TEST_CASE("a file cut at any byte is refused") {
  forFormats([](const Scratch& scratch, const string& name, const string& bytes) {
    for (size_t size = 0; size < bytes.size(); ++size) {
      CAPTURE(size);
      CHECK(complaint(scratch.write(name, bytes.substr(0, size)), "matrix", {2, 3}) != "");
    }
  });
}

TEST_CASE("a file with changed bytes is read or refused, and nothing else") {
  forFormats([](const Scratch& scratch, const string& name, const string& sound) {
    constexpr int kSeeds = 1500;
    int refused = 0;
    forSeeds(kSeeds, [&](Random& random) {
      string bytes = sound;
      for (int changes = random.between(1, 3); changes > 0; --changes) {
        bytes[random.between(0, bytes.size() - 1)] =
            random.coin() ? random.between(0, 255) : random.oneOf({0, 0x7f, 0x80, 0xff, '9', '-', 'e'});
      }
      refused += complaint(scratch.write(name, bytes)) != "";
    });
    CHECK((0 < refused && refused < kSeeds));
  });
}

string repeated(const string& bytes, int count) {
  string all;
  while (count-- > 0) all += bytes;
  return all;
}

TEST_CASE("a small file that would take gigabytes to list is refused") {
  const Scratch scratch;
  const auto onnx = [&](const string& graph) { return complaint(scratch.write("model.onnx", field(7, graph))); };
  const string tensor = field(5, field(8, "a")), uses = repeated(field(1, "a"), 50'000), wide(100'000, 1);
  CHECK(onnx(tensor + field(1, field(3, wide) + uses)).ends_with("a tensor's name is too long"));
  CHECK(onnx(field(5, field(8, "a") + field(1, wide)) + field(1, uses)).ends_with("a has too many axes"));
  CHECK(onnx(tensor + field(1, uses + uses + uses)).ends_with("there are too many tensors"));
  CHECK(onnx(repeated(field(1, ""), kMostEntries + 1)).ends_with("there are too many nodes"));

  const string pickle = string(3 << 20, 'N') + ".";
  CHECK(complaint(scratch.write("model.pt", zipped({{"model/data.pkl", pickle}}))).ends_with("more than tensors"));
  const string header = "[" + repeated("{},", 1'000'000) + "{}]";
  CHECK(complaint(scratch.write("model.safetensors", safetensors(header))).ends_with("too many values"));
}

TEST_CASE("a safetensors header with senseless values is refused") {
  const Scratch scratch;
  const auto refused = [&](const string& header) {
    return complaint(scratch.write("model.safetensors", safetensors(header, bytesOf(kBias)))) != "";
  };
  const auto bias = [](const string& shape, const string& offsets) {
    return R"({"bias":{"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}}";
  };
  CHECK_FALSE(refused(bias("[2]", "[0,8]")));
  for (const string offsets : {"[8,0]", "[-8,0]", "[0,4]", "[4,12]", "[0]", "null", "[0,18446744073709551615]"}) {
    CHECK_MESSAGE(refused(bias("[2]", offsets)), offsets);
  }
  for (const string shape : {"[-2]", "[-1,-2]", "2", R"(["2"])"}) CHECK_MESSAGE(refused(bias(shape, "[0,8]")), shape);
  for (const string header : {"", "null", "[1]", R"({"bias":7})"}) CHECK_MESSAGE(refused(header), header);
  CHECK(refused(string(100'000, '[') + string(100'000, ']')));
}

}  // namespace
}  // namespace syrinx

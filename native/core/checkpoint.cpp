#include <algorithm>
#include <string_view>

#include "core/weight_file.h"

// A PyTorch checkpoint is a zip archive of uncompressed entries: a pickle that describes the tensors, and their bytes.
// The pickle is only read as data. Nothing that it names is ever called.
namespace syrinx {
namespace {

struct Damaged {};

// One byte of it may become a value of 80. Each tensor takes about 150.
constexpr size_t kLargestPickle = 2 << 20;

// Little-endian fields, which must lie within the bytes.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

  std::string_view take(size_t count) {
    if (count > bytes_.size()) throw Damaged();
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }
  std::string_view line() { return take(std::min(bytes_.find('\n'), bytes_.size()) + 1); }
  uint32_t number(int size) {
    uint32_t value = 0;
    for (int index = 0; const uint8_t byte : take(size)) value |= uint32_t{byte} << 8 * index++;
    return value;
  }

 private:
  std::string_view bytes_;
};

// By name, less the folder that holds them all. The layouts are those of PKWARE's APPNOTE, sections 4.3.7 to 4.3.16.
std::map<std::string_view, std::string_view> listEntries(std::string_view archive) {
  const auto at = [&](size_t offset) { return Cursor(archive.substr(std::min(offset, archive.size()))); };
  const size_t end = archive.rfind("PK\5\6");
  if (end == archive.npos || archive.size() - end < 22) throw Damaged();
  std::map<std::string_view, std::string_view> entries;
  for (size_t record = at(end + 16).number(4); at(record).take(4) == "PK\1\2";) {
    const size_t nameSize = at(record + 28).number(2), header = at(record + 42).number(4);
    const std::string_view name = at(record + 46).take(nameSize);
    if (at(record + 10).number(2) != 0) throw Damaged();  // It is compressed.
    const size_t content = header + 30 + at(header + 26).number(2) + at(header + 28).number(2);
    entries[name.substr(name.find('/') + 1)] = at(content).take(at(record + 24).number(4));
    record += 46 + nameSize + at(record + 30).number(2) + at(record + 32).number(2);
  }
  return entries;
}

// Follows a pickle of protocol 2 far enough to see its dictionaries. A call is kept as its arguments.
class Unpickler {
 public:
  struct Value {
    std::string_view text = {};
    int64_t number = 0;
    std::vector<const Value*> items = {};

    const Value& operator[](size_t index) const { return index < items.size() ? *items[index] : throw Damaged(); }
  };

  explicit Unpickler(std::string_view pickle) : input_(pickle) {
    if (pickle.size() > kLargestPickle) throw Damaged();
    for (uint8_t code = input_.number(1); code != '.'; code = input_.number(1)) follow(code);
  }

  // The keys and values of every dictionary, in turn.
  std::vector<const Value*> pairs;

 private:
  // The codes are those of Python's pickletools.
  void follow(uint8_t code) {
    switch (code) {
      case 0x80:  // PROTO
        return void(input_.take(1));
      case '(':
        return marks_.push_back(stack_.size());
      case '}':
      case ')':
      case 'N':
      case 0x88:  // NEWTRUE
      case 0x89:  // NEWFALSE
        return push({});
      case 'K':
        return push({.number = input_.number(1)});
      case 'M':
        return push({.number = input_.number(2)});
      case 'J':
        return push({.number = input_.number(4)});
      case 'X':
        return push({input_.take(input_.number(4))});
      case 'c':  // GLOBAL: a module, then a name.
        input_.line();
        return push({input_.line()});
      case 't':
        return push({.items = popToMark()});
      case 0x85:  // TUPLE1 to TUPLE3
      case 0x86:
      case 0x87:
        return push({.items = pop(code - 0x84)});
      case 'Q':  // BINPERSID
        return;
      case 'R': {  // REDUCE
        const auto call = pop(2);
        return push({call[0]->text, 0, {call[1]}});
      }
      case 'b':  // BUILD
        return void(pop(1));
      case 's':
        return void(std::ranges::copy(pop(2), std::back_inserter(pairs)));
      case 'u':
        return void(std::ranges::copy(popToMark(), std::back_inserter(pairs)));
      case 'q':
      case 'r':
        return stack_.push_back(memo_[input_.number(code == 'q' ? 1 : 4)] = pop(1)[0]);
      case 'h':
      case 'j': {
        const Value* const remembered = memo_[input_.number(code == 'h' ? 1 : 4)];
        return stack_.push_back(remembered ? remembered : throw Damaged());
      }
      default:
        throw Damaged();
    }
  }

  void push(Value value) { stack_.push_back(values_.emplace_back(std::make_unique<Value>(std::move(value))).get()); }

  std::vector<const Value*> pop(size_t count) {
    if (count > stack_.size()) throw Damaged();
    std::vector<const Value*> top(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return top;
  }

  std::vector<const Value*> popToMark() {
    if (marks_.empty()) throw Damaged();
    const size_t mark = marks_.back();
    marks_.pop_back();
    return pop(stack_.size() - mark);
  }

  Cursor input_;
  std::vector<std::unique_ptr<Value>> values_;
  std::vector<const Value*> stack_;
  std::vector<size_t> marks_;
  std::map<uint32_t, const Value*> memo_;
};

TensorIndex indexArchive(std::string_view archive, const File& file) {
  auto entries = listEntries(archive);
  const Unpickler pickle(entries["data.pkl"]);
  TensorIndex index;
  for (size_t at = 0; at + 1 < pickle.pairs.size(); at += 2) {
    const Unpickler::Value& call = *pickle.pairs[at + 1];
    if (call.text != "_rebuild_tensor_v2\n") continue;
    const auto &storage = call[0][0], &first = call[0][1], &lengths = call[0][2], &strides = call[0][3];
    if (lengths.items.size() > kMostAxes || storage[2].text.size() > kLongestName) throw Damaged();
    const auto entry = entries.find("data/" + std::string(storage[2].text));
    if (entry == entries.end()) throw Damaged();
    StoredTensor stored;
    uint64_t count = 1;
    bool whole = first.number == 0;  // Views into a larger tensor are left out.
    for (size_t axis = lengths.items.size(); axis-- > 0; count *= lengths[axis].number) {
      whole &= lengths[axis].number == 1 || static_cast<uint64_t>(strides[axis].number) == count;
      stored.shape.insert(stored.shape.begin(), lengths[axis].number);
    }
    if (storage[1].text == "FloatStorage\n") stored.type = StoredType::kFp32;
    stored.offset = entry->second.data() - archive.data();
    stored.bytes = entry->second.size();
    if (whole) addTensor(index, std::string(pickle.pairs[at]->text), stored, file);
  }
  return index;
}

}  // namespace

TensorIndex indexCheckpoint(const File& file) {
  try {
    return indexArchive(file.readAll(), file);
  } catch (const Damaged&) {
    throw BadFile(file.path(), "the PyTorch checkpoint is damaged, or holds more than tensors");
  }
}

}  // namespace syrinx

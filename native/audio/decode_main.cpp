// syrinx-decode: the child process that scans and decodes uploads. After the caps, its arguments may give the seconds
// that a scan may take, and then the operator's folder of rules.
//
// Request: {"maxSeconds", "container"?, "clipOnly"?, "parties"?} and the file. The reply is one of:
// - {"seconds", "lostSeconds", "cutSeconds", "sampleCount", "partyCount"} and, as 32-bit floats, the samples and then
//   the power of each 20 ms frame: first of the mix, and then of each party
// - {"refusal", "message"}, {"matchedRule"} or {"scanFailure"}
// - {"notAClip"}, if "clipOnly" was set and the audio is long
// The request {"describe"} gets {"ruleCount"}.

#include <memory>

#include "audio/decode.h"
#include "audio/refusal.h"
#include "audio/scanner.h"
#include "child/child.h"

namespace syrinx::audio {
namespace {

struct NotAClip {};

Container identify(std::string_view file, const std::string& expected) {
  if (file.empty()) throw Refusal("unsupported", "The file is empty.");
  const auto container = detectContainer(file);
  if (!container) throw Refusal("unsupported", "The file is not WAV, MP3, M4A, FLAC, Ogg, Opus or WebM audio.");
  const std::string found = nameOf(*container);
  if (!expected.empty() && expected != found) {
    throw Refusal("unsupported", "The file's content is " + found + ", which does not match its extension.");
  }
  return *container;
}

child::Reply answer(const Scanner& scanner, const child::Request& request) {
  if (request.header.contains("describe")) return {.header = {{"ruleCount", scanner.ruleCount()}}};
  const std::string_view file(reinterpret_cast<const char*>(request.body.data()), request.body.size());
  const auto onLong = [&] {
    if (request.header.value("clipOnly", false)) throw NotAClip();
    child::lowerPriority();
  };
  try {
    if (const auto rule = scanner.firstMatch(file)) return {.header = {{"matchedRule", *rule}}};
    const Container container = identify(file, request.header.value("container", ""));
    const auto decoded = std::make_shared<Decoded>(
        decode(file, container, request.header.at("maxSeconds"), request.header.value("parties", false), onLong));
    return {
        .header = {{"seconds", decoded->seconds},
                   {"lostSeconds", decoded->lostSeconds},
                   {"cutSeconds", decoded->cutSeconds},
                   {"sampleCount", decoded->recording.size()},
                   {"partyCount", decoded->parties.size()}},
        .bodyBytes = (1 + decoded->parties.size()) * (decoded->recording.size() + decoded->recording.frameCount()) *
                     sizeof(float),
        .writeBody =
            [decoded](const child::BodySink& sink) {
              const auto send = [&](std::span<const float> values) { sink(std::as_bytes(values)); };
              decoded->recording.drain(send);
              for (Recording& party : decoded->parties) party.drain(send);
            },
    };
  } catch (const Refusal& refusal) {
    return {.header = {{"refusal", refusal.reason}, {"message", refusal.what()}}};
  } catch (const ScanFailure& failure) {
    return {.header = {{"scanFailure", failure.what()}}};
  } catch (const NotAClip&) {
    return {.header = {{"notAClip", true}}};
  }
}

child::Handler start(std::span<char*> arguments) {
  constexpr int kNoTimeout = 0;
  const Scanner scanner(arguments.size() > 4 ? arguments[4] : "",
                        arguments.size() > 3 ? std::stoi(arguments[3]) : kNoTimeout);
  return [scanner](const child::Request& request) { return answer(scanner, request); };
}

}  // namespace
}  // namespace syrinx::audio

int main(int argc, char** argv) {
  return syrinx::child::serve(argc, argv, [&] { return syrinx::audio::start({argv, argv + argc}); });
}

#include "audio/decode.h"

#include <algorithm>
#include <utility>

#include "audio/demuxer.h"
#include "audio/refusal.h"
#include "audio/timeline.h"

namespace syrinx::audio {
namespace {

constexpr double kClipSeconds = 60;
// Many channels at a high rate are as much work as a long recording.
constexpr double kClipSamples = kClipSeconds * 48'000 * 2;
// Stated lengths and packet lengths are rounded, and may count a codec's padding.
constexpr double kLengthSlackSeconds = 0.3;
// The smallest jump in timestamps that is a gap. Where nothing is known to be wrong, small ones are clock jitter.
constexpr double kGapAfterErrorSeconds = 0.005, kGapSeconds = 0.15;

bool isAccepted(AVCodecID codec) {
  constexpr AVCodecID kCompressed[] = {AV_CODEC_ID_AAC,      AV_CODEC_ID_ALAC,       AV_CODEC_ID_FLAC,
                                       AV_CODEC_ID_MP2,      AV_CODEC_ID_MP3,        AV_CODEC_ID_OPUS,
                                       AV_CODEC_ID_VORBIS,   AV_CODEC_ID_GSM_MS,     AV_CODEC_ID_ADPCM_IMA_WAV,
                                       AV_CODEC_ID_ADPCM_MS, AV_CODEC_ID_ADPCM_G722, AV_CODEC_ID_ADPCM_G726};
  const bool pcm = codec >= AV_CODEC_ID_PCM_S16LE && codec < AV_CODEC_ID_ADPCM_IMA_QT;
  return pcm || std::ranges::count(kCompressed, codec) > 0;
}

ffmpeg::Owned<AVCodecContext> openCodec(const AVStream& track) {
  const AVCodecID id = track.codecpar->codec_id;
  const AVCodec* decoder = isAccepted(id) ? avcodec_find_decoder(id) : nullptr;
  if (decoder == nullptr) {
    throw Refusal("unsupported", std::string("The audio codec is not supported: ") + avcodec_get_name(id) + ".");
  }
  auto codec = ffmpeg::own(avcodec_alloc_context3(decoder));
  ffmpeg::check(avcodec_parameters_to_context(codec.get(), track.codecpar), "set up the decoder");
  codec->pkt_timebase = track.time_base;
  // A FLAC frame that fails its checksum would decode to loud noise.
  if (id == AV_CODEC_ID_FLAC) codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
  if (avcodec_open2(codec.get(), decoder, nullptr) < 0) throw Refusal::unreadable("the codec's header is damaged.");
  return codec;
}

class FileDecoder {
 public:
  FileDecoder(std::string_view file, Container container, double maxSeconds, Parties* parties,
              const std::function<void()>& onLong)
      : parts_(splitIntoParts(file, container)),
        container_(container),
        maxSeconds_(maxSeconds),
        onLong_(onLong),
        timeline_(maxSeconds, parties) {}

  Decoded run() {
    double cutSeconds = 0;
    for (const Part& part : parts_) {
      if (part.bytes.empty()) {
        cutSeconds = part.lostSecondsBefore;
        continue;
      }
      if (part.lostSecondsBefore > 0) fillGap(part.lostSecondsBefore, true);
      unlessStub(part, [&] { decodePart(part.bytes); });
    }
    const double seconds = timeline_.seconds();
    if (seconds == 0) throw Refusal::unreadable("the file holds no samples that decode.");
    const bool exact = container_ == Container::kWav || container_ == Container::kFlac;
    const double shortfall = statedEnd_ - seconds;
    if (shortfall > (exact ? kGapAfterErrorSeconds : kLengthSlackSeconds)) cutSeconds = std::max(cutSeconds, shortfall);
    return {timeline_.finish(), seconds, lostSeconds_ + cutSeconds, cutSeconds};
  }

 private:
  static constexpr size_t kLargestHeaders = 8 << 10;

  // How far the timestamps of one part have come.
  struct Clock {
    double timeBase;
    bool started = false;
    double first = 0, next = 0;
    int errorsSeen = Demuxer::errorCount();
    bool packetFailed = false;
  };

  // A chain that is cut off inside the headers of its next link is still good up to there.
  void unlessStub(const Part& part, const std::function<void()>& read) const {
    try {
      read();
    } catch (const Refusal& refusal) {
      const bool stub = &part != &parts_.front() && part.bytes.size() < kLargestHeaders;
      if (!stub || refusal.reason != std::string_view("unreadable")) throw;
    }
  }

  void decodePart(std::string_view bytes) {
    Demuxer demuxer(bytes, container_);
    const auto stated = demuxer.statedSeconds();
    if (container_ == Container::kWav && stated > maxSeconds_) {
      throw Refusal::tooLong(maxSeconds_, "too_long_by_header");
    }
    const auto codec = openCodec(demuxer.track());
    const auto frame = ffmpeg::own(av_frame_alloc());
    const double start = timeline_.seconds();
    const int errorsBefore = Demuxer::errorCount();
    Clock clock{av_q2d(demuxer.track().time_base)};
    for (bool more = true; more;) {
      const AVPacket* packet = demuxer.next();
      more = packet != nullptr;
      int result = avcodec_send_packet(codec.get(), packet);
      clock.packetFailed |= result < 0;
      while ((result = avcodec_receive_frame(codec.get(), frame.get())) >= 0) place(*frame, clock);
      clock.packetFailed |= result != AVERROR(EAGAIN) && result != AVERROR_EOF;
      const bool isLong = timeline_.seconds() > kClipSeconds || samples_ > kClipSamples;
      if (isLong && !std::exchange(isLong_, true)) beginLongJob();
    }
    // Ogg states no length. All that is known to be missing is a page that was begun, judged at the mean bit rate.
    if (const auto page = container_ == Container::kOgg ? findCutOggPage(bytes) : std::nullopt) {
      const double seconds = timeline_.seconds();
      statedEnd_ = std::max(statedEnd_, seconds + (seconds - start) * page->size / page->start);
    }
    // WebM states where its longest track ends, and Ogg where its last page does, which may be far from the start.
    const bool statesEnd = container_ == Container::kWebm || container_ == Container::kOgg;
    const bool mayEndSooner = container_ == Container::kOgg || (statesEnd && demuxer.hasOtherTracks());
    if (!stated || (mayEndSooner && Demuxer::errorCount() == errorsBefore)) return;
    statedEnd_ = std::max(statedEnd_, start + *stated - (statesEnd ? std::max(0.0, clock.first) : 0));
  }

  void place(AVFrame& frame, Clock& clock) {
    if (frame.nb_samples == 0) return;
    if (frame.pts != AV_NOPTS_VALUE) {
      const double time = frame.pts * clock.timeBase;
      const bool afterError = clock.packetFailed || clock.errorsSeen != Demuxer::errorCount();
      // Frames lost from the very start leave a gap too.
      if (!std::exchange(clock.started, true) && !afterError) clock.first = clock.next = time;
      const double gap = time - clock.next;
      // Only WebM and MP4 have gaps by design, where a recorder was muted or sent no silence.
      const bool gapless = container_ != Container::kWebm && container_ != Container::kMp4;
      if (gap > (afterError ? kGapAfterErrorSeconds : kGapSeconds)) fillGap(gap, afterError || gapless);
      clock.next = time;
      clock.errorsSeen = Demuxer::errorCount();
      clock.packetFailed = false;
    }
    timeline_.append(frame);
    samples_ += 1.0 * frame.nb_samples * frame.ch_layout.nb_channels;
    clock.next += 1.0 * frame.nb_samples / frame.sample_rate;
  }

  void fillGap(double seconds, bool lost) {
    // A leap beyond any length that we take is a broken timestamp.
    if (seconds > maxSeconds_) return;
    timeline_.appendSilence(seconds);
    if (lost) lostSeconds_ += seconds;
  }

  // Adding up the packets' lengths is far quicker than decoding them, and needs no trust in a header.
  void beginLongJob() {
    onLong_();
    double seconds = 0;
    for (const Part& part : parts_) {
      if (part.bytes.empty()) continue;
      const double before = seconds;
      unlessStub(part, [&] {
        Demuxer demuxer(part.bytes, container_);
        const double timeBase = av_q2d(demuxer.track().time_base);
        while (const AVPacket* packet = demuxer.next()) {
          seconds += packet->duration * timeBase;
          if (seconds > maxSeconds_ + kLengthSlackSeconds) throw Refusal::tooLong(maxSeconds_);
        }
        // Each part may have padding of its own, which decoding drops.
        seconds -= std::min(seconds - before, kLengthSlackSeconds);
      });
    }
  }

  const std::vector<Part> parts_;
  const Container container_;
  const double maxSeconds_;
  const std::function<void()>& onLong_;
  Timeline timeline_;
  double samples_ = 0;
  double lostSeconds_ = 0;
  double statedEnd_ = 0;
  bool isLong_ = false;
};

}  // namespace

Decoded decode(std::string_view file, Container container, double maxSeconds, bool wantsParties,
               const std::function<void()>& onLong) {
  Parties parties;
  Decoded decoded = FileDecoder(file, container, maxSeconds, wantsParties ? &parties : nullptr, onLong).run();
  decoded.parties = parties.finish();
  return decoded;
}

}  // namespace syrinx::audio

#include "audio/resampler.h"

#include <algorithm>

namespace syrinx::audio {

using ffmpeg::check;

Resampler::Resampler(AVSampleFormat format, int channels, int fromRate, int toRate) {
  AVChannelLayout from, mono;
  av_channel_layout_default(&from, channels);
  av_channel_layout_default(&mono, 1);
  SwrContext* context = nullptr;
  check(swr_alloc_set_opts2(&context, &mono, AV_SAMPLE_FMT_FLT, toRate, &from, format, fromRate, 0, nullptr),
        "set up the resampler");
  context_.reset(context);
  // Or a mix of loud channels would pass full scale.
  check(av_opt_set_double(context, "rematrix_maxval", 1, 0), "set up the resampler");
  check(swr_init(context), "open the resampler");
}

std::vector<float> Resampler::convert(const void* samples, int count) {
  std::vector<float> converted(std::max(swr_get_out_samples(context_.get(), count), 1));
  auto* output = reinterpret_cast<uint8_t*>(converted.data());
  auto* input = static_cast<const uint8_t*>(samples);
  const int made = swr_convert(context_.get(), &output, converted.size(), input ? &input : nullptr, count);
  check(made, "resample audio");
  converted.resize(made);
  return converted;
}

}  // namespace syrinx::audio

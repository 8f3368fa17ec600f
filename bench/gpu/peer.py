"""PyTorch in half precision, with random weights, on the shapes and amounts of work that cuda-bench has.

Usage: python3 bench/gpu/peer.py [--seconds N] [--batches 16,64] [--device cuda] [parakeet] [whisper] [kokoro]
It needs torch and transformers. A batched figure is the best of the batch sizes that fit.
"""

import argparse
import statistics
import time

import torch
import transformers
from kokoro_shapes import Kokoro
from torch import nn

RATE = 16_000


def log_mel(samples, fft, bands):
    window = torch.hann_window(400, device=samples.device)
    power = torch.stft(samples.float(), fft, 160, 400, window, return_complex=True).abs().square()[..., :-1]
    return (bands.float() @ power + 1e-6).log().to(bands.dtype)


class Parakeet(nn.Module):
    """One decision for every two frames, each of them a token."""

    seconds = 10

    def __init__(self):
        super().__init__()
        sizes = transformers.ParakeetEncoderConfig(num_mel_bins=128, attention_bias=False, convolution_bias=False)
        self.encoder = transformers.ParakeetEncoder(sizes)
        self.register_buffer("bands", torch.rand(128, 257) / 257)
        self.from_encoder, self.from_predictor = nn.Linear(1024, 640), nn.Linear(640, 640)
        self.embedding, self.predictor = nn.Embedding(8193, 640), nn.LSTM(640, 640, 2, batch_first=True)
        self.joint = nn.Linear(640, 8198)

    def forward(self, batch):
        samples = torch.rand(batch, self.seconds * RATE).to(self.bands.device)
        frames = self.from_encoder(self.encoder(log_mel(samples, 512, self.bands).mT).last_hidden_state)
        tokens, state = torch.zeros(batch, 1, dtype=torch.long, device=frames.device), None
        for frame in range(0, frames.shape[1], 2):
            predicted, state = self.predictor(self.embedding(tokens), state)
            logits = self.joint((frames[:, frame, None] + self.from_predictor(predicted)).relu())
            tokens = logits[..., :8193].argmax(-1)
            logits[..., 8193:].argmax(-1).cpu()  # A search must know whether it has ended.


class Whisper(nn.Module):
    """Large-v3-turbo, writing 100 tokens. Unlike ours, it works out no times for them."""

    seconds = 30

    def __init__(self):
        super().__init__()
        sizes = dict(vocab_size=51866, num_mel_bins=128, d_model=1280, encoder_layers=32, decoder_layers=4)
        for stack in ("encoder", "decoder"):
            sizes |= {f"{stack}_attention_heads": 20, f"{stack}_ffn_dim": 5120}
        self.model = transformers.WhisperForConditionalGeneration(transformers.WhisperConfig(**sizes))
        self.register_buffer("bands", torch.rand(128, 201) / 201)

    def forward(self, batch):
        samples = torch.rand(batch, self.seconds * RATE).to(self.bands.device)
        encoded = self.model.model.encoder(log_mel(samples, 400, self.bands))
        tokens, cache = torch.zeros(batch, 4, dtype=torch.long, device=samples.device), None
        for _ in range(100):
            step = self.model(encoder_outputs=encoded, decoder_input_ids=tokens, past_key_values=cache, use_cache=True)
            tokens, cache = step.logits[:, -1:].argmax(-1), step.past_key_values
            tokens.cpu()


def median_seconds(work, seconds):
    """Each piece of work ends by reading its result, so nothing is still queued."""
    work()
    times, end = [], time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def best_rate(work, audio_seconds, options):
    rates = []
    for batch in map(int, options.batches.split(",")):
        try:
            rates.append(batch * audio_seconds / median_seconds(lambda: work(batch), options.seconds))
        except torch.OutOfMemoryError:
            break
    return max(rates)


def report(name, figure, value, unit):
    print(f"{name:9} {figure:34} {value:10.1f} {unit}", flush=True)


@torch.inference_mode()
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--batches", default="16,64,256")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("models", nargs="*", default=["parakeet", "whisper", "kokoro"])
    options = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    precision = torch.float32 if options.device == "cpu" else torch.float16
    print(f"PyTorch {torch.__version__}, {options.device}, {precision}")

    for name in options.models:
        with torch.device(options.device):
            model = {"parakeet": Parakeet, "whisper": Whisper, "kokoro": Kokoro}[name]().to(precision).eval()
        if name == "kokoro":
            # Its norms need the whole sentence, so that is its first audio.
            report(name, "first audio", 1000 * median_seconds(lambda: model(1, 40), options.seconds), "ms")
            rate = best_rate(lambda batch: model(batch, 130), model.seconds_of(130), options)
        else:
            report(name, "one clip", 1000 * median_seconds(lambda: model(1), options.seconds), "ms")
            rate = best_rate(model, model.seconds, options)
        report(name, "batched", rate, "audio s/s")


main()

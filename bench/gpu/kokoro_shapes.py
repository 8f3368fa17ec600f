"""Kokoro's layers at their published sizes, for timing alone. Every phoneme lasts three beats of 25 ms."""

import math

import torch
import transformers
from torch import nn
from torch.nn import functional

STYLE, WIDTH, BEATS = 128, 512, 3


def convolution(inputs, outputs, taps=1, dilation=1):
    return nn.Conv1d(inputs, outputs, taps, dilation=dilation, padding=(taps - 1) * dilation // 2)


def lstm(inputs):
    return nn.LSTM(inputs, WIDTH // 2, batch_first=True, bidirectional=True)


class Unit(nn.Module):
    """A styled instance norm, an activation and a convolution."""

    def __init__(self, inputs, outputs, taps, dilation=1, snakes=False):
        super().__init__()
        self.style, self.filter = nn.Linear(STYLE, 2 * inputs), convolution(inputs, outputs, taps, dilation)
        self.alpha = nn.Parameter(torch.ones(inputs, 1)) if snakes else None

    def forward(self, x, style, between=nn.Identity()):
        gain, bias = self.style(style)[..., None].chunk(2, 1)
        x = torch.addcmul(bias, functional.instance_norm(x), 1 + gain)
        x = functional.leaky_relu(x, 0.2) if self.alpha is None else x + (self.alpha * x).sin().square() / self.alpha
        return self.filter(between(x))


class Block(nn.Module):
    def __init__(self, inputs, outputs, doubles=False):
        super().__init__()
        self.first, self.second, self.factor = Unit(inputs, outputs, 3), Unit(outputs, outputs, 3), 1 + doubles
        self.between = nn.ConvTranspose1d(inputs, inputs, 3, 2, 1, 1, inputs) if doubles else nn.Identity()
        self.shortcut = nn.Identity() if inputs == outputs else convolution(inputs, outputs)

    def forward(self, x, style):
        shortcut = self.shortcut(x).repeat_interleave(self.factor, 2)
        return (self.second(self.first(x, style, self.between), style) + shortcut) / math.sqrt(2)


class Residuals(nn.ModuleList):
    def __init__(self, channels, taps):
        super().__init__(Unit(channels, channels, taps, dilation, True) for dilation in (1, 1, 3, 1, 5, 1))

    def forward(self, x, style):
        for at in range(0, len(self), 2):
            x = x + self[at + 1](self[at](x, style), style)
        return x


class Stage(nn.Module):
    def __init__(self, channels, factor, excite, taps):
        super().__init__()
        self.upsample = nn.ConvTranspose1d(2 * channels, channels, 2 * factor, factor, factor // 2)
        self.excite, self.source = excite, Residuals(channels, taps)
        self.blocks = nn.ModuleList(Residuals(channels, taps) for taps in (3, 7, 11))

    def forward(self, x, spectrum, style):
        source = self.source(self.excite(spectrum), style)
        x = self.upsample(functional.leaky_relu(x, 0.1))
        x = functional.pad(x, (source.shape[2] - x.shape[2], 0), "reflect") + source
        return sum(block(x, style) for block in self.blocks) / 3


class Kokoro(nn.Module):
    def __init__(self):
        super().__init__()
        sizes = transformers.AlbertConfig(vocab_size=178, hidden_size=768, num_attention_heads=12, intermediate_size=2048)
        self.albert, self.narrow = transformers.AlbertModel(sizes, add_pooling_layer=False), nn.Linear(768, WIDTH)
        self.context = nn.ModuleList(lstm(WIDTH + STYLE) for _ in range(3))
        self.rhythm, self.durations, self.melody = lstm(WIDTH + STYLE), nn.Linear(WIDTH, 50), lstm(WIDTH + STYLE)
        contour = lambda: nn.ModuleList([Block(WIDTH, WIDTH), Block(WIDTH, 256, True), Block(256, 256)])
        self.contours, self.to_contour = nn.ModuleList([contour(), contour()]), convolution(256, 1)
        self.symbols, self.text_lstm = nn.Embedding(178, WIDTH), lstm(WIDTH)
        self.text = nn.ModuleList(convolution(WIDTH, WIDTH, 5) for _ in range(3))
        self.reminder, self.first = convolution(WIDTH, 64), Block(WIDTH + 2, 1024)
        self.rest = nn.ModuleList([*(Block(1090, 1024) for _ in range(3)), Block(1090, WIDTH, True)])
        self.stages = nn.ModuleList([Stage(256, 10, nn.Conv1d(22, 256, 12, 6, 3), 7), Stage(128, 6, convolution(22, 128), 11)])
        self.to_spectrum = convolution(128, 22, 7)

    @staticmethod
    def seconds_of(phonemes):
        return (phonemes + 2) * BEATS / 40

    def forward(self, batch, phonemes):
        ids = torch.full((batch, phonemes + 2), 50, device=self.narrow.weight.device)
        style = self.narrow.weight.new_zeros(batch, STYLE)
        pitch, energy = self.plan(ids, style)
        text = self.symbols(ids)
        for layer in self.text:
            text = functional.leaky_relu(functional.layer_norm(layer(text.mT).mT, [WIDTH]), 0.2)
        text = self.text_lstm(text)[0].mT.repeat_interleave(BEATS, 2)
        halved = [pitch[..., ::2], energy[..., ::2]]
        x, reminder = self.first(torch.cat([text, *halved], 1), style), torch.cat([self.reminder(text), *halved], 1)
        for block in self.rest:
            x = block(torch.cat([x, reminder], 1), style)
        return self.vocode(x, pitch, style).cpu()

    def plan(self, ids, style):
        styled = lambda x: torch.cat([x, style[:, None].expand(-1, x.shape[1], -1)], 2)
        x = styled(self.narrow(self.albert(ids).last_hidden_state))
        for layer in self.context:
            x = styled(functional.layer_norm(layer(x)[0], [WIDTH]))
        self.durations(self.rhythm(x)[0]).sigmoid().sum(2).cpu()
        shared = self.melody(x.repeat_interleave(BEATS, 1))[0].mT
        for blocks in self.contours:
            x = shared
            for block in blocks:
                x = block(x, style)
            yield self.to_contour(x)

    def vocode(self, x, pitch, style):
        window = torch.hann_window(20, device=x.device)
        phase = functional.interpolate(pitch.float().cumsum(2), scale_factor=300, mode="linear")
        source = (phase * torch.arange(1, 10, device=x.device)[:, None]).sin().mean(1).tanh()
        bins = torch.stft(source, 20, 5, window=window, return_complex=True)
        spectrum = torch.cat([bins.abs(), bins.angle()], 1).to(x.dtype)
        for stage in self.stages:
            x = stage(x, spectrum, style)
        magnitude, angle = self.to_spectrum(functional.leaky_relu(x)).float().chunk(2, 1)
        return torch.istft(torch.polar(magnitude.exp(), angle.sin()), 20, 5, window=window)

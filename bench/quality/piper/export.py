"""Exports untrained voices with Piper's own model code, in the published sizes and kinds of export, for compare.py.

Takes the folder to write to. Needs torch, onnx, onnxsim and piper-tts.
"""

import json
import sys
from pathlib import Path

import onnx
import onnxsim
import torch
from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP
from piper.train.vits.models import SynthesizerTrn

MEDIUM = {
    "inter_channels": 192,
    "hidden_channels": 192,
    "filter_channels": 768,
    "resblock": "2",
    "resblock_kernel_sizes": (3, 5, 7),
    "resblock_dilation_sizes": ((1, 2), (2, 6), (3, 12)),
    "upsample_rates": (8, 8, 4),
    "upsample_initial_channel": 256,
    "upsample_kernel_sizes": (16, 16, 8),
}
X_LOW = MEDIUM | {"inter_channels": 96, "hidden_channels": 96, "filter_channels": 384}
HIGH = MEDIUM | {
    "resblock": "1",
    "resblock_kernel_sizes": (3, 7, 11),
    "resblock_dilation_sizes": ((1, 3, 5),) * 3,
    "upsample_rates": (8, 8, 2, 2),
    "upsample_initial_channel": 512,
    "upsample_kernel_sizes": (16, 16, 4, 4),
}


def as_exported(model: onnx.ModelProto) -> onnx.ModelProto:
    return model


def simplified(model: onnx.ModelProto) -> onnx.ModelProto:
    return onnxsim.simplify(model)[0]


def numbered(model: onnx.ModelProto) -> onnx.ModelProto:
    """As PyTorch wrote before 1.13: only parameters that were not folded have names."""
    graph = model.graph
    values = [tensor.name for tensor in graph.initializer] + [name for node in graph.node for name in node.output]
    numbers = {name: str(index) for index, name in enumerate(values) if name.startswith(("/", "onnx::"))}
    for tensor in graph.initializer:
        tensor.name = numbers.get(tensor.name, tensor.name)
    for index, node in enumerate(graph.node):
        node.name = f"{node.op_type}_{index}"
        for names in (node.input, node.output):
            names[:] = [numbers.get(name, name) for name in names]
    return model


# Name: sizes, sample rate, speakers, operator set, and what was done to the file.
VARIANTS = {
    "x_low-16k-numbered": (X_LOW, 16_000, 1, 15, numbered),
    "x_low-16k-speakers-simplified": (X_LOW, 16_000, 18, 15, simplified),
    "low-16k-opset17": (MEDIUM, 16_000, 1, 17, as_exported),
    "medium-44k-speakers-numbered": (MEDIUM, 44_100, 4, 15, numbered),
    "high-22k-speakers": (HIGH, 22_050, 6, 15, as_exported),
}


class Speaking(torch.nn.Module):
    """Lends its modules' names to the export, as Piper's exporter does."""

    def forward(self, tokens, lengths, scales, speaker=None):
        return self.infer(tokens, lengths, speaker, scales[0], scales[1], scales[2])[0].unsqueeze(1)


def export(path: Path, sizes: dict, rate: int, speakers: int, opset: int, rework) -> None:
    torch.manual_seed(1)
    fixed = {"spec_channels": 513, "segment_size": 32, "n_heads": 2, "n_layers": 6, "kernel_size": 3, "p_dropout": 0}
    kind = type("Voice", (Speaking, SynthesizerTrn), {})
    model = kind(n_vocab=256, n_speakers=speakers, gin_channels=512 * (speakers > 1), **fixed, **sizes).eval()
    model.dec.remove_weight_norm()
    with torch.no_grad():
        # Training starts many layers at zero or one, where a fault in them would not show.
        for name, values in model.named_parameters():
            values += torch.randn_like(values) * (0.5 / values[0].numel() ** 0.5 if values.dim() == 3 else 0.05)
            if name == "dp.flows.0.m":
                values -= 0.7
    example = (torch.randint(256, (1, 50)), torch.tensor([50]), torch.tensor([0.667, 1, 0.8]), torch.tensor([0]))
    count = 4 if speakers > 1 else 3
    torch.onnx.export(
        model,
        example[:count],
        path,
        dynamo=False,
        opset_version=opset,
        input_names=["input", "input_lengths", "scales", "sid"][:count],
        output_names=["output"],
        dynamic_axes={"input": [0, 1], "input_lengths": [0], "output": [0, 3]},
    )
    onnx.save(rework(onnx.load(path)), path)
    config = {
        "audio": {"sample_rate": rate},
        "espeak": {"voice": "de"},
        "inference": {"length_scale": 1.1},
        "num_speakers": speakers,
        "speaker_id_map": {f"speaker{index}": index for index in range(speakers) if speakers > 1},
        "phoneme_id_map": DEFAULT_PHONEME_ID_MAP,
    }
    Path(f"{path}.json").write_text(json.dumps(config))


if __name__ == "__main__":
    for name, variant in VARIANTS.items():
        export(Path(sys.argv[1], f"{name}.onnx"), *variant)

"""Compares the engine with ONNX Runtime on Piper voices, with their noise off. Takes the paths of ONNX files.

Needs numpy, scipy, onnxruntime, pesq and piper-tts.
"""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
from pesq import pesq
from piper.phoneme_ids import phonemes_to_ids
from piper.phonemize_espeak import EspeakPhonemizer
from scipy.signal import firwin, resample_poly

RATE = 24_000
FADE = RATE // 200
TEXTS = [
    "Is this seat free?",
    "She closed the book, and turned off the lamp.",
    "Certainly.",
    "Press the green button to continue.",
    "Nobody in the village could remember a summer as long, as dry or as quiet as that one.",
    "The committee met twice in March, but its members could not agree on where the new library should stand.",
]


def resampled(samples: np.ndarray, rate: int) -> np.ndarray:
    """By SciPy, with the filter that the engine states."""
    up, down = (each // math.gcd(RATE, rate) for each in (RATE, rate))
    period = max(up, down)
    taps = firwin(2 * 56 * period + 1, 0.95 / period, window=("kaiser", 8.5))
    return resample_poly(samples.astype(np.float64), up, down, window=taps)[: len(samples) * RATE // rate]


def compare(path: Path, texts: list[str], folder: Path) -> str:
    config = json.loads(Path(f"{path}.json").read_text())
    config["inference"] |= {"noise_scale": 0, "noise_w": 0}
    (folder / "voice.onnx").symlink_to(path.resolve())
    (folder / "voice.onnx.json").write_text(json.dumps(config))
    phonemizer = EspeakPhonemizer()
    lines = [phonemizer.phonemize(config["espeak"]["voice"], text)[0] for text in texts]
    speakers = [(index + 1) % config["num_speakers"] for index in range(len(lines))]
    utterances = [{"phonemes": "".join(line), "voice": str(who), "speed": 1} for line, who in zip(lines, speakers)]
    (folder / "utterances.json").write_text(json.dumps(utterances))
    subprocess.run(["node", Path(__file__).with_name("render.js"), folder], check=True)

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    errors, ratios, scores = [], [], []
    for index, (line, speaker) in enumerate(zip(lines, speakers)):
        ids = phonemes_to_ids(line, config["phoneme_id_map"])
        scales = np.array([0, config["inference"]["length_scale"], 0], np.float32)
        inputs = {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales}
        if config["num_speakers"] > 1:
            inputs["sid"] = np.array([speaker])
        reference = resampled(session.run(None, inputs)[0].ravel(), config["audio"]["sample_rate"])
        exact, default = (np.fromfile(folder / f"{index}.{way}", np.float32) for way in ("fp32", "auto"))
        if not len(reference) == len(exact) == len(default):
            raise SystemExit(f"{path.name}: {len(exact)} and {len(default)} samples, not {len(reference)}")
        reference, exact, default = (samples[FADE:-FADE] for samples in (reference, exact, default))
        errors.append(np.abs(exact - reference).max() / np.abs(reference).max())
        ratios.append(10 * np.log10(np.sum(reference**2) / np.sum((default - reference) ** 2)))
        scores.append(pesq(16_000, resample_poly(reference, 2, 3), resample_poly(default, 2, 3), "wb"))
    return (
        f"fp32: largest error {max(errors):.1e} of the peak   "
        f"default: lowest SNR {min(ratios):.1f} dB, PESQ {np.mean(scores):.3f}, lowest {min(scores):.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, nargs="+")
    parser.add_argument("--texts", type=int, default=len(TEXTS), help="how many sentences to take")
    arguments = parser.parse_args()
    for voice in arguments.voices:
        with tempfile.TemporaryDirectory() as temporary:
            print(f"{voice.stem:28} {compare(voice, TEXTS[: arguments.texts], Path(temporary))}", flush=True)

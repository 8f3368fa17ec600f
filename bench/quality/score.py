"""Scores the engine's speech against ONNX Runtime's and against its own fp32 path, on the same phonemes.

Needs numpy, scipy, onnxruntime, pesq, speechmos and librosa.
"""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
from pesq import pesq
from scipy.signal import correlate, resample_poly
from speechmos import dnsmos

RATE = 16_000
# The ONNX export leaves out the inverse STFT's division by this.
EXPORT_GAIN = 1.5


def at_16k(samples: np.ndarray) -> np.ndarray:
    return resample_poly(samples, 2, 3).clip(-1, 1)


def opinion(samples: np.ndarray) -> float:
    return dnsmos.run(at_16k(samples), RATE)["ovrl_mos"]


def placed(speech: np.ndarray, whole: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Speech without the model's silences, set in zeros where it lies in the whole; and the whole, cut the same way."""
    speech = np.trim_zeros(speech, "b")
    start = correlate(whole, speech, "valid").argmax()
    margins = (start, len(whole) - len(speech) - start)
    return np.pad(speech, margins), np.pad(whole[start : start + len(speech)], margins)


def score(folder: Path) -> None:
    listing = json.loads((folder / "items.json").read_text())
    model = Path(listing["model"])
    session = onnxruntime.InferenceSession(model / "onnx/model.onnx")
    vocabulary = json.loads((model / "tokenizer.json").read_text())["model"]["vocab"]
    figures = defaultdict(lambda: defaultdict(list))

    for index, item in enumerate(listing["items"]):
        ids = [vocabulary[symbol] for symbol in item["phonemes"]]
        style = np.fromfile(model / f"voices/{item['voice']}.bin", np.float32).reshape(-1, 1, 256)[len(ids) - 1]
        inputs = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.ones(1, np.float32)}
        reference = session.run(None, inputs)[0].ravel() / EXPORT_GAIN
        exact = np.fromfile(folder / f"{index}.fp32", np.float32)
        row = {
            "fp32 has ONNX Runtime's length": len(exact) == len(reference),
            "fp32 PESQ against ONNX Runtime": pesq(RATE, at_16k(reference), at_16k(exact), "wb"),
        }
        exact_opinion = opinion(exact)
        for way in ("buffered", "streamed"):
            speech, cut = placed(np.fromfile(folder / f"{index}.{way}", np.float32), exact)
            speech_opinion = opinion(speech)
            row[f"{way} PESQ against ONNX Runtime"] = pesq(RATE, at_16k(reference), at_16k(speech), "wb")
            row[f"{way} PESQ against fp32"] = pesq(RATE, at_16k(exact), at_16k(speech), "wb")
            row[f"{way} DNSMOS less fp32's"] = speech_opinion - exact_opinion
            # DNSMOS marks down digital silence, whatever the speech between it.
            row[f"{way} DNSMOS less cut fp32's"] = speech_opinion - opinion(cut)
        for name, value in row.items():
            figures[name]["all"].append(value)
            figures[name][item["length"]].append(value)

    for name, groups in figures.items():
        means = "   ".join(f"{group} {np.mean(values):.3f}" for group, values in groups.items())
        print(f"{name:36} {means}   lowest {min(groups['all']):.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        subprocess.run(["node", Path(__file__).with_name("render.js"), temporary], check=True)
        score(Path(temporary))

"""Prints what the makers' own code gives for the tests' made-up signal: test/speakers/support/references.json.

Arguments: the models folder, a checkout of modelscope/3D-Speaker, and one of Xiaobin-Rong/gtcrn.
Needs numpy, torch, onnxruntime, kaldi-native-fbank and einops.
"""

import json
import subprocess
import sys
from pathlib import Path

import kaldi_native_fbank
import numpy as np
import onnxruntime
import torch

ROOT = Path(__file__).parents[2]
RATE = 16_000


def babble() -> np.ndarray:
    module = "./test/speakers/support/babble.js"
    script = f"import('{module}').then((m) => process.stdout.write(Buffer.from(m.babble().buffer)))"
    return np.frombuffer(subprocess.check_output(["node", "-e", script], cwd=ROOT), np.float32)


def segment(models: Path, samples: np.ndarray) -> np.ndarray:
    session = onnxruntime.InferenceSession(models / "pyannote-segmentation-3/onnx/model.onnx")
    return np.exp(session.run(None, {"input_values": samples[None, None]})[0])


def embed(models: Path, samples: np.ndarray) -> np.ndarray:
    from speakerlab.models.campplus.DTDNN import CAMPPlus

    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 80
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(RATE, samples.tolist())
    features = torch.tensor(np.array([bank.get_frame(frame) for frame in range(bank.num_frames_ready)]))
    model = CAMPPlus(feat_dim=80, embedding_size=192).eval()
    model.load_state_dict(torch.load(models / "campplus-v1/campplus_cn_en_common.pt", map_location="cpu"))
    return torch.nn.functional.normalize(model((features - features.mean(0))[None])).numpy()


def denoise(checkout: Path, samples: np.ndarray) -> np.ndarray:
    """With the level, the lead-in and the share of the input that native/models/gtcrn/gtcrn.cpp adds."""
    from gtcrn import GTCRN

    model = GTCRN().eval()
    checkpoint = torch.load(checkout / "stream/onnx_models/model_trained_on_dns3.tar", map_location="cpu")
    model.load_state_dict(checkpoint["model"])
    level = np.sqrt(np.mean(samples**2))
    gain, lead_in = np.clip(level, 0.056, 0.178) / level, 64 * 256
    signal = torch.tensor(gain * np.r_[samples[:lead_in][::-1], samples, np.zeros(-len(samples) % 256)]).float()
    framing = dict(n_fft=512, hop_length=256, window=torch.hann_window(512).sqrt())
    noisy = torch.view_as_real(torch.stft(signal, **framing, pad_mode="constant", return_complex=True))
    clean = torch.istft(torch.view_as_complex(model(noisy[None])[0].contiguous()), **framing).numpy()
    return 0.95 * clean[lead_in:][: len(samples)] / gain + 0.05 * samples


def excerpt(values: np.ndarray, step: int) -> dict:
    return {"length": values.size, "step": step, "values": [round(float(value), 6) for value in values.ravel()[::step]]}


if __name__ == "__main__":
    models, speaker_checkout, gtcrn_checkout = map(Path, sys.argv[1:])
    sys.path += [str(speaker_checkout), str(gtcrn_checkout)]
    torch.set_grad_enabled(False)
    samples = babble()
    results = {
        "segment": excerpt(segment(models, samples), 13),
        "embed": excerpt(embed(models, samples), 3),
        "denoise": excerpt(denoise(gtcrn_checkout, samples), 499),
    }
    print(json.dumps(results))

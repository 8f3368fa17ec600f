"""Scores diarization and denoising on ../shared/corpus. Arguments name parts of speakers.js; by default all run.

Needs numpy, soundfile, pyannote.metrics, pesq, jiwer and whisper-normalizer.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import jiwer
import numpy as np
import soundfile
from pesq import pesq
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate
from whisper_normalizer.english import EnglishTextNormalizer

RATE = 16_000


def annotation(turns: list) -> Annotation:
    result = Annotation()
    for index, turn in enumerate(turns):
        result[Segment(turn["start"], turn["end"]), index] = turn["speaker"]
    return result


def count(turns: list) -> int:
    return len({turn["speaker"] for turn in turns})


def score_turns(items: list) -> None:
    # The collar is the whole width, so this leaves out 0.25 s on either side of an edge.
    metric = DiarizationErrorRate(collar=0.5, skip_overlap=True)
    for item in items:
        everything = Timeline([Segment(0, max(turn["end"] for turn in item["turns"] + item["segments"]))])
        metric(annotation(item["turns"]), annotation(item["segments"]), uem=everything)
    kinds = "missed detection", "false alarm", "confusion"
    shares = ", ".join(f"{kind} {metric[kind] / metric['total']:.1%}" for kind in kinds)
    wrong = [item for item in items if count(item["turns"]) != count(item["segments"])]
    print(f"  error {abs(metric):.1%} ({shares}); count exact in {len(items) - len(wrong)} of {len(items)}")
    for item in wrong:
        print(f"  {item['name']}: {count(item['segments'])} speakers for {count(item['turns'])}")


def score_pesq(items: list) -> None:
    scores = []
    for item in items:
        clean, _ = soundfile.read(item["noisy"].replace("noisy-speech", "clean-speech"))
        versions = soundfile.read(item["noisy"])[0], np.fromfile(item["denoised"], np.float32)
        scores.append([pesq(RATE, clean, version, "wb") for version in versions])
    print("  noisy {:.3f}, denoised {:.3f}".format(*np.mean(scores, axis=0)))


def score_words(items: list) -> None:
    normalize = EnglishTextNormalizer()
    for name in dict.fromkeys(item["set"] for item in items):
        references, plain, denoised = (
            [normalize(item[field]) for item in items if item["set"] == name]
            for field in ("reference", "plain", "denoised")
        )
        errors = f"plain {jiwer.wer(references, plain):.2%}, denoised {jiwer.wer(references, denoised):.2%}"
        print(f"  {name}, {len(' '.join(references).split())} words: {errors}")


def score_speed(items: list) -> None:
    for item in items:
        plain = item["times"].pop("plain")
        added = ", ".join(f"{name} {time:.3f} s ({time / plain - 1:+.0%})" for name, time in item["times"].items())
        print(f"  {item['name']}: plain {plain:.3f} s, {added}")
        if "turns" in item:
            score_turns([item])


SCORERS = {"pesq": score_pesq, "words": score_words, "speed": score_speed, "speed-long": score_speed}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["node", Path(__file__).with_suffix(".js"), folder, *sys.argv[1:]], check=True)
        for part, items in json.loads(Path(folder, "results.json").read_text()).items():
            print(part)
            SCORERS.get(part, score_turns)(items)

"""Scores cloned voices with a speaker model that plays no part in enrolment, and by their round-trip word error.

Takes a folder to keep the clones' speech in, if it is to be kept. Needs resemblyzer, jiwer and whisper-normalizer.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import jiwer
import numpy as np
from resemblyzer import VoiceEncoder, preprocess_wav
from whisper_normalizer.english import EnglishTextNormalizer


def score(folder: Path) -> None:
    clones = [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]
    encoder = VoiceEncoder("cpu", verbose=False)

    def embed(paths: list[str]) -> np.ndarray:
        return encoder.embed_speaker([preprocess_wav(Path(path)) for path in paths])

    speakers = np.array([embed(clone["others"]) for clone in clones])
    matches = 0
    for index, clone in enumerate(clones):
        cosines = speakers @ embed([line["path"] for line in clone["spoken"]])
        matches += cosines.argmax() == index
        print(
            f"{clone['name']:8} own {cosines[index]:.3f}   nearest other {np.delete(cosines, index).max():.3f}   "
            f"the recording itself {speakers[index] @ embed(clone['enrolled']):.3f}   "
            f"{clone['recordingSeconds']:.0f} s enrolled in {clone['enrolSeconds']:.0f} s"
        )

    lines = [line for clone in clones for line in clone["spoken"]]
    normalise = EnglishTextNormalizer()
    said, heard = ([normalise(line[side]) for line in lines] for side in ("text", "heard"))
    speed = sum(line["seconds"] for line in lines) / sum(line["wallSeconds"] for line in lines)
    first = np.median([line["firstSeconds"] for line in lines])
    print(f"{matches} of {len(clones)} clones are nearest to their own speaker")
    print(f"Word error {100 * jiwer.wer(said, heard):.2f}% of {sum(len(text.split()) for text in said)} words")
    print(f"Streams at {speed:.1f} times real time, with first audio after {1000 * first:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        kept = Path(sys.argv[1] if len(sys.argv) > 1 else temporary).resolve()
        subprocess.run(["node", Path(__file__).with_name("clones.js"), kept], check=True)
        score(kept)

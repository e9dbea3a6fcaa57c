"""How often speech and noise are taken for keys, and what listening for tones costs.

    python -m benchmarks.keypad_tones FOLDER...

Every WAV file under the folders is heard as mu-law, at three levels. None may hold a real key.
"""

import sys
import time
from pathlib import Path

from audio.codecs import decode_mulaw, encode_mulaw
from audio.files import read_sound
from audio.resample import to_samples
from gateway.transports.sip.tones import ToneDetector

RATE, FRAME = 8000, 160
GAINS = (0.3, 1.0, 3.0)


def main(folders: list[str]) -> None:
    paths = sorted(path for folder in folders for path in Path(folder).rglob("*.wav"))
    if not paths:
        sys.exit(__doc__)
    false_keys, seconds, spent = 0, 0.0, 0.0
    for path in paths:
        recorded = read_sound(path, RATE).samples
        seconds += len(recorded) / RATE
        for gain in GAINS:
            samples = decode_mulaw(encode_mulaw(to_samples(recorded * gain)))
            keys: list[str] = []
            detector, started = ToneDetector(RATE, keys.append), time.thread_time()
            for start in range(0, len(samples), FRAME):
                detector.without_tones(samples[start : start + FRAME])
            spent += time.thread_time() - started
            false_keys += len(keys)
            if keys:
                print(f"{path} at {gain:g} times its level: {''.join(keys)}")
    print(f"{false_keys} keys in {len(paths)} files, {seconds / 60:.1f} minutes at each level")
    print(f"{spent / (seconds * len(GAINS)):.2%} of a core for each call")


if __name__ == "__main__":
    main(sys.argv[1:])

"""Sound: codecs, resampling, voice detection, end of turn, recognition and synthesis."""

import os

# ONNX Runtime reads this once, when it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

"""Lets Pipecat be imported without its resampler. Any use of one raises a TypeError."""

import sys
import types

module = sys.modules["pipecat_resampler"] = types.ModuleType("pipecat_resampler")
module.Resampler = module.StreamResampler = type("Unusable", (), {})

import numpy as np

from audio.hearing.frames import FRAME, Framer


def test_no_frame_waits_for_a_window_that_the_detector_never_got():
    sound = np.random.default_rng(0).integers(-5000, 5000, 10 * FRAME).astype(np.int16)
    for length in range(1, 11):
        for pause in range(15, 25):
            submitted = []
            quiet = np.zeros(pause * FRAME, np.int16)
            line = np.concatenate((sound[: length * FRAME], quiet, sound))
            frames = Framer(8000, submitted.append).cut(line)
            assert all(frame.window in (None, *submitted) for frame in frames)

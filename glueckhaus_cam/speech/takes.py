"""Makes a clip of a raw take: no silence at its ends, and as loud as every other."""

import io

import numpy as np
import soundfile

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_PHRASE_SECONDS, MAX_TAKE_SECONDS
from glueckhaus_cam.speech.wav import RATE, Samples, read_wav

LOUDNESS = 0.16  # Root mean square, the same for every clip so that joined phrases sound like one speaker.
PEAK = 0.95
FRAME = RATE // 50
QUIETEST_SPEECH = 0.003  # Root mean square. Less is a muted microphone, whose hiss must not be made loud.
WORD_FRAMES = 5  # The click of a key or a mouse is over sooner.
MARGIN_FRAMES = 4  # Keeps a soft first or last consonant.


def clip_from_file(content: bytes) -> Samples:
    try:
        info = soundfile.info(io.BytesIO(content))
        # A small file can unpack to hours, or to hundreds of channels.
        if info.duration > MAX_TAKE_SECONDS or info.frames * info.channels > MAX_TAKE_SECONDS * 2 * 48_000:
            raise BadInputError(f"That sound is longer than {MAX_TAKE_SECONDS} seconds. Record this phrase alone.")
        take = np.nan_to_num(read_wav(content)).clip(-1, 1)
    except (ValueError, soundfile.LibsndfileError) as error:
        raise BadInputError("That is not a sound file. Choose a recording, such as an M4A, MP3 or WAV.") from error
    speech = without_silence(take)
    if len(speech) > MAX_PHRASE_SECONDS * RATE:
        raise BadInputError(f"That speaks for more than {MAX_PHRASE_SECONDS} seconds. Record this phrase alone.")
    return evened(speech)


def without_silence(take: Samples) -> Samples:
    """The threshold follows the room's own noise, so a hall and a quiet study are trimmed alike."""
    frames = take[: len(take) // FRAME * FRAME].reshape(-1, FRAME)
    levels = frames.std(axis=1)
    if len(levels) < WORD_FRAMES:
        raise BadInputError("That is too short to be words. Record it again.")
    held = np.lib.stride_tricks.sliding_window_view(levels, WORD_FRAMES).min(axis=1)
    if held.max() < QUIETEST_SPEECH:
        raise BadInputError("Nothing was heard. Check the microphone, and speak closer to it.")
    threshold = np.clip(2.5 * np.percentile(levels, 10), 0.04 * held.max(), 0.4 * held.max())
    spoken = np.flatnonzero(held > threshold)
    speech = frames[max(0, spoken[0] - MARGIN_FRAMES) : spoken[-1] + WORD_FRAMES + MARGIN_FRAMES].ravel()
    fade = np.minimum(np.arange(len(speech)) / FRAME, 1)  # A cut through noise would click.
    return np.asarray((speech - speech.mean()) * fade * fade[::-1], np.float32)


def evened(speech: Samples) -> Samples:
    return speech * np.float32(min(LOUDNESS / np.sqrt(np.mean(speech**2)), PEAK / np.abs(speech).max()))

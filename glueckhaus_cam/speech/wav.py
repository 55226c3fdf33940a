"""Sound as arrays, and the two kinds of WAV file that carry it."""

import io

import numpy as np
import numpy.typing as npt
import soundfile

Samples = npt.NDArray[np.float32]  # One channel at RATE, from -1 to 1.

RATE = 16_000  # Samples a second. A small speaker gives little above 8 kHz.


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def wav_bytes(samples: Samples, encoding: str = "PCM_16") -> bytes:
    """A WAV file. Every player takes the default, plain 16 bits."""
    file = io.BytesIO()
    soundfile.write(file, np.clip(samples, -1, 1), RATE, encoding, format="WAV")
    return file.getvalue()


def read_wav(content: bytes) -> Samples:
    """The sound in a file at any rate, with its channels mixed. What is no sound file is a ValueError."""
    try:
        channels, rate = soundfile.read(io.BytesIO(content), dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise ValueError(error.error_string) from error
    return resample(channels.mean(axis=1), rate)


def mu_law_bytes(samples: Samples) -> bytes:
    """A clip. µ-law is half the size of plain samples, and browsers play it as it is."""
    return wav_bytes(samples, "ULAW")


def read_mu_law(content: bytes) -> Samples:
    """The sound in a clip. One that is cut short is a ValueError: soundfile would give half a sentence."""
    if int.from_bytes(content[4:8], "little") != len(content[8:]):
        raise ValueError("not a whole clip")
    return read_wav(content)


def resample(samples: Samples, rate: int) -> Samples:
    """The same sound at RATE."""
    length = round(len(samples) * RATE / rate)
    if length in (0, len(samples)):
        return samples[:length]
    return (np.fft.irfft(np.fft.rfft(samples), length) * length / len(samples)).astype(np.float32)


def trim(samples: Samples) -> Samples:
    """Speech without the silence at its ends, so that joined phrases keep an even pace."""
    quiet = 0.01  # Of full scale: below the hiss of a final "s".
    margin = round(0.02 * RATE)
    loud = np.flatnonzero(np.abs(samples) > quiet)
    return samples[max(loud[0] - margin, 0) : loud[-1] + margin] if len(loud) else silence(0)

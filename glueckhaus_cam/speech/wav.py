"""Sound as arrays, and the two kinds of WAV file that carry it."""

import io
import struct
import wave

import numpy as np
import numpy.typing as npt

Samples = npt.NDArray[np.float32]  # One channel at RATE, from -1 to 1.

RATE = 16_000  # Samples a second. A small speaker gives little above 8 kHz.
FULL_SCALE = 32_767

# Clips are G.711 µ-law: half the size of plain samples, decoded by a table, and played by browsers as they are.
MU_LAW_FORMAT = 7
MU_LAW_HEADER = struct.Struct("<4sI4s 4sIHHIIHHH 4sII 4sI")


def _mu_law_levels() -> Samples:
    code = ~np.arange(256)
    magnitude = ((((code & 0x0F) << 3) + 132) << ((code >> 4) & 7)) - 132
    return np.asarray(np.where(code & 0x80, -magnitude, magnitude) / FULL_SCALE, np.float32)


MU_LAW_LEVELS = _mu_law_levels()


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def wav_bytes(samples: Samples) -> bytes:
    """A plain 16-bit WAV file, which every player takes."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, len(samples), "NONE", ""))
        wav.writeframes((np.clip(samples, -1, 1) * FULL_SCALE).astype(np.int16).tobytes())
    return file.getvalue()


def read_wav(content: bytes) -> Samples:
    """The sound in a 16-bit WAV file of one channel, at any rate."""
    with wave.open(io.BytesIO(content)) as wav:
        # A program that writes to a pipe cannot know the length, and claims two gigabytes.
        frames = wav.readframes(min(wav.getnframes(), len(content)))
        return resample(np.asarray(np.frombuffer(frames, np.int16) / FULL_SCALE, np.float32), wav.getframerate())


def mu_law_bytes(samples: Samples) -> bytes:
    """A µ-law WAV file."""
    codes = np.argsort(MU_LAW_LEVELS)
    levels = MU_LAW_LEVELS[codes]
    even = np.pad(samples, (0, len(samples) % 2))  # The parts of a WAV file have even lengths.
    sound = codes[np.searchsorted((levels[:-1] + levels[1:]) / 2, even)].astype(np.uint8).tobytes()
    return _mu_law_header(len(sound)) + sound


def read_mu_law(content: bytes) -> Samples:
    """The sound in a file made by `mu_law_bytes`. Anything else is a ValueError."""
    header, sound = content[: MU_LAW_HEADER.size], content[MU_LAW_HEADER.size :]
    if header != _mu_law_header(len(sound)):
        raise ValueError("not a whole µ-law clip")
    return MU_LAW_LEVELS[np.frombuffer(sound, np.uint8)]


def _mu_law_header(length: int) -> bytes:
    return MU_LAW_HEADER.pack(
        *(b"RIFF", MU_LAW_HEADER.size - 8 + length, b"WAVE"),
        *(b"fmt ", 18, MU_LAW_FORMAT, 1, RATE, RATE, 1, 8, 0),  # One channel, one byte a sample.
        *(b"fact", 4, length),
        *(b"data", length),
    )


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

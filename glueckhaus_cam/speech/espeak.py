"""Words that have no clip, such as a player's name, spoken by espeak-ng."""

import shutil

from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.languages import ENGLISH
from glueckhaus_cam.languages.catalogue import catalogue
from glueckhaus_cam.programs import NoProgramError, Program
from glueckhaus_cam.speech.wav import RATE, Samples, read_wav, trim

# At the pace of the clips. The text comes on standard input, as UTF-8, so it is never a flag.
COMMAND = ("espeak-ng", "-s", "160", "-b", "1", "--stdin", "--stdout")
TIMEOUT_SECONDS = 5.0
SECONDS_A_CHARACTER = 0.09  # Slower than it speaks.

_spoken_seconds: dict[int, float] = {}  # By the hash of the words, since they may be a player's name.


def seconds(text: str, language: str) -> float:
    """It never waits for espeak-ng, so it is an estimate until the words have been spoken once."""
    return _spoken_seconds.get(hash((text, language)), SECONDS_A_CHARACTER * len(text))


def is_installed() -> bool:
    return shutil.which(COMMAND[0]) is not None


def synthesize(text: str, language: str = ENGLISH) -> Samples:
    # Control characters and double square brackets would be commands to espeak-ng.
    plain = "".join(letter if letter.isprintable() and letter not in "[]" else " " for letter in text)
    voice = catalogue(language).pgettext("the name of an espeak-ng voice", "en-us+f3")
    try:
        speech = trim(read_wav(Program(*COMMAND, "-v", voice).finish(plain.encode(), TIMEOUT_SECONDS).output))
    except NoProgramError as error:
        raise DeviceError("espeak-ng is missing, so some words are not spoken. Install espeak-ng.") from error
    except (DeviceError, ValueError) as error:
        raise DeviceError(f"espeak-ng failed, so some words are not spoken ({error}). Install it again.") from error
    _spoken_seconds[hash((text, language))] = len(speech) / RATE
    return speech

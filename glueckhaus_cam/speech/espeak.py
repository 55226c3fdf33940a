"""Words that have no clip, such as a player's name, spoken by espeak-ng."""

from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.programs import NoProgramError, Program
from glueckhaus_cam.speech.wav import Samples, read_wav, trim

# A woman's voice at the pace of the clips. The text comes on standard input, as UTF-8, so it is never a flag.
COMMAND = ("espeak-ng", "-v", "en-us+f3", "-s", "160", "-b", "1", "--stdin", "--stdout")
TIMEOUT_SECONDS = 5.0


def synthesize(text: str) -> Samples:
    # Control characters and double square brackets would be commands to espeak-ng.
    plain = "".join(letter if letter.isprintable() and letter not in "[]" else " " for letter in text)
    try:
        return trim(read_wav(Program(*COMMAND).finish(plain.encode(), TIMEOUT_SECONDS).output))
    except NoProgramError as error:
        raise DeviceError("espeak-ng is missing, so typed names are not spoken. Install espeak-ng.") from error
    except (DeviceError, ValueError) as error:
        raise DeviceError(f"espeak-ng failed, so typed names are not spoken ({error}). Install it again.") from error

"""Stand-ins for time and for the Pi's sound system."""

import os
import time

from glueckhaus_cam.devices.worker import Timing
from glueckhaus_cam.speech.wav import read_wav


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.005)
    return result


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now

    @property
    def timing(self):
        return Timing(clock=self, retry_seconds=0.02, close_seconds=30)


def install(folder, monkeypatch, name, script):
    """Put a shell script first on the PATH."""
    path = folder / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)


# Each card's line in /proc/asound/cards, and its line in /proc/asound/pcm.
HDMI = ("[vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0", "MAI PCM i2s-hifi-0 : MAI PCM i2s-hifi-0 : playback 1")
JACK = (
    "[Headphones     ]: bcm2835_headpho - bcm2835 Headphones",
    "bcm2835 Headphones : bcm2835 Headphones : playback 8",
)
USB = ("[UACDemoV10     ]: USB-Audio - UACDemoV1.0", "USB Audio : USB Audio : playback 1 : capture 1")
WEBCAM = ("[C920           ]: USB-Audio - HD Pro Webcam C920", "USB Audio : USB Audio : capture 1")
AMPLIFIER = ("[MAX98357A      ]: simple-card - MAX98357A", "bcm2835-i2s-HiFi HiFi-0 : HiFi-0 : playback 1")

APLAY = """
cd "$(dirname "$0")/.."
if [ -e complaint ]; then cat complaint >&2; exit 1; fi
number=$(ls played | wc -l)
cat > draft.$$
echo "$@" > arguments
echo $$ > pid
[ -e hang ] && hang=yes
mv draft.$$ "played/$(printf %04d "$number").wav"
if [ "$hang" ]; then exec sleep 600; fi
"""
AMIXER = """
[ "$3" = scontrols ] && exec printf "Simple mixer control '%s',0\\n" "Audio Output" Mic
(echo "$@"; cat) > "$(dirname "$0")/../mixer"
"""


class Alsa:
    """A /proc/asound and an aplay that records what it is given, and fails or hangs on request."""

    def __init__(self, folder, monkeypatch, *cards):
        self.folder = folder
        (folder / "played").mkdir()
        install(folder, monkeypatch, "aplay", APLAY)
        install(folder, monkeypatch, "amixer", AMIXER)
        self.plug(*cards)

    def plug(self, *cards):
        listed = "".join(f"{n:2} {card}\n{'':22}Its long name\n" for n, (card, _) in enumerate(cards))
        self._write("pcm", "".join(f"{n:02}-00: {stream}\n" for n, (_, stream) in enumerate(cards)))
        self._write("cards", listed or "--- no soundcards ---\n")

    def fail(self, complaint):
        self._write("complaint", complaint)

    def hang(self):
        self._write("hang", "")

    def mend(self):
        for name in ("complaint", "hang"):
            (self.folder / name).unlink(missing_ok=True)

    @property
    def arguments(self):
        return (self.folder / "arguments").read_text().strip()

    @property
    def pid(self):
        return int((self.folder / "pid").read_text())

    @property
    def heard(self):
        """Each sound that was played, apart from the silent probes."""
        sounds = (read_wav(path.read_bytes()) for path in sorted((self.folder / "played").iterdir()))
        return [sound for sound in sounds if sound.any()]

    def _write(self, name, text):
        (self.folder / "next").write_text(text)
        (self.folder / "next").replace(self.folder / name)

"""Installs Piper on a laptop, and has it make a clip for whatever nobody has recorded."""

import base64
import importlib
import importlib.util
import json
import queue
import re
import subprocess
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path

from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.processes import start_module
from glueckhaus_cam.progress import Progress
from glueckhaus_cam.speech.clips import SHIPPED, clip_name
from glueckhaus_cam.speech.own_words import MADE, OwnWords, add_own_words, clips_folder, store
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.voice import Origin, Voice
from glueckhaus_cam.speech.wording import Wording

REQUIREMENTS = ("huggingface_hub>=1.1", "piper-tts>=1.3")  # The extra `piper`.
PIPER_PROCESS = "glueckhaus_cam.speech.piper_process"
VOICE_NAME = re.compile(r"([a-z]{2,3})_[A-Z]{2}-\w+-(?:x_low|low|medium|high)")
BEAT_SECONDS = 0.5  # How soon a silent step notices that staff have stopped it.


def usual_voice(wording: Wording) -> str:
    return wording.catalogue.pgettext("the name of a Piper voice", "en_US-ljspeech-medium")


def chosen_voice(wording: Wording) -> str:
    return wording.own.piper_voices.get(wording.language) or usual_voice(wording)


def is_installed() -> bool:
    importlib.invalidate_caches()
    return all(map(importlib.util.find_spec, ("piper", "huggingface_hub")))


def checked_voice(typed: str, wording: Wording) -> str:
    found = VOICE_NAME.fullmatch(typed.strip())
    if not found or found[1] != wording.language.split("_")[0]:
        raise BadInputError(f"That is not a Piper voice of the table's language. Try {usual_voice(wording)}.")
    return found[0]


def make_clips(data: Path, language: str, name: str, progress: Progress) -> int:
    """Returns how many were made. Each is stored as it comes, so a run that was stopped goes on where it was."""
    voice, folder = Voice(data, language), clips_folder(data, language, MADE)
    changes_voice = name != chosen_voice(voice.wording)
    keeps = {Origin.RECORDED, *([] if changes_voice else [Origin.MADE])}
    is_shipped = name == usual_voice(voice.wording)
    parts = [
        part
        for part in script(voice.wording)
        if voice.clip(part)[0] not in keeps and not (is_shipped and (SHIPPED / language / clip_name(part)).exists())
    ]

    def choose_voice() -> None:
        for clip in folder.glob("*.wav") if changes_voice else ():  # Two voices must not mix.
            clip.unlink()
        add_own_words(data, OwnWords(piper_voices={language: name}))

    if not parts:
        choose_voice()
        return 0
    if not is_installed():
        _install(progress)
    made, share, doing = 0, None, f"Downloading {name}…"
    with closing(_output(PIPER_PROCESS, feed=json.dumps({"voice": name, "parts": parts}))) as lines:
        for line in lines:
            match json.loads(line) if line.startswith("{") else None:
                case {"downloaded": downloaded}:
                    share = downloaded
                case {"not_downloaded": cause}:
                    raise DeviceError(f"{name} could not be downloaded ({cause}). Check its name and the internet.")
                case {"loaded": True}:
                    choose_voice()
                case {"part": part, "clip": clip}:
                    store(folder / clip_name(part), base64.b64decode(clip))
                    made += 1
                    share, doing = made / len(parts), f"Made {made} of {len(parts)} phrases…"
            progress(share, doing)
    return made


def _install(progress: Progress) -> None:
    pip = ("install", "--only-binary", ":all:", "--disable-pip-version-check", *REQUIREMENTS)
    try:
        with closing(_output("pip", *pip)) as lines:
            for _ in lines:
                progress(None, "Installing Piper. This needs the internet once…")
    except DeviceError as error:
        raise DeviceError(f"Piper could not be installed. Check the internet, then try again. {error}") from error


def _output(module: str, *arguments: str, feed: str = "") -> Generator[str, None, None]:
    """Each line that a module prints, and an empty one whenever it has been silent for a beat."""
    lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    with start_module(module, *arguments, stderr=subprocess.STDOUT) as process:

        def read() -> None:
            assert process.stdin and process.stdout
            with suppress(OSError), process.stdin:
                process.stdin.write(feed.encode())
            for line in process.stdout:
                lines.put(line)
            lines.put(None)

        reader = threading.Thread(target=read, name=module, daemon=True)
        reader.start()
        last = ""
        try:
            while (line := _next_line(lines)) is not None:
                text = line.decode(errors="replace").strip()
                last = text or last
                yield text
            if process.wait():
                raise DeviceError(f"It ended with: {last[:200]}")
        finally:
            process.kill()
            reader.join()


def _next_line(lines: queue.SimpleQueue[bytes | None]) -> bytes | None:
    try:
        return lines.get(timeout=BEAT_SECONDS)
    except queue.Empty:
        return b""

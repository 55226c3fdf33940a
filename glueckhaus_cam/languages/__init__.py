"""The languages that visitors hear and read. English is in the code; each other is one gettext catalogue here."""

from pathlib import Path

FOLDER = Path(__file__).parent
ENGLISH = "en"
LANGUAGES = (ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po")))

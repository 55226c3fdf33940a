"""Every line that the table can say, under the name by which catalogues and a group's own words know it."""

from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.speech.phrase import Lines
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.setup_phrases import SetupLine

GROUPS: dict[type[Lines], str] = {Line: "play", BoardLine: "board", SetupLine: "setup"}


def key_of(line: Lines) -> str:
    return f"{GROUPS[type(line)]}.{line.name.lower()}"


LINES = {key_of(line): line for group in GROUPS for line in group}

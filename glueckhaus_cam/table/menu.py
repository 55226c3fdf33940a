"""The spoken menu, which holds all that the three presses do not."""

from collections.abc import Callable
from dataclasses import dataclass

from glueckhaus_cam.rules.house import short_game
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.buttons import AGAIN, UNDO
from glueckhaus_cam.table.cues import Cue, CueKind

PATIENCE_SECONDS = 10  # Of silence, before the menu closes. Throws wait meanwhile, so it is short.
VOLUME_STEP = 20
LOWEST_VOLUME = 20  # Below this, the menu could not be heard to turn it up again.


@dataclass(frozen=True)
class _ShortGame:
    teams: int


@dataclass(frozen=True)
class _VolumeChange:
    by: int


@dataclass(frozen=True)
class MenuItem:
    line: Line
    does: "commands.Command | _ShortGame | _VolumeChange | tuple[MenuItem, ...]"

    @property
    def label(self) -> str:
        return self.line.rstrip(".")


TEAM_ITEMS = (
    MenuItem(Line.TWO_TEAMS, _ShortGame(2)),
    MenuItem(Line.THREE_TEAMS, _ShortGame(3)),
    MenuItem(Line.FOUR_TEAMS, _ShortGame(4)),
)
VOLUME_ITEMS = (MenuItem(Line.LOUDER, _VolumeChange(VOLUME_STEP)), MenuItem(Line.QUIETER, _VolumeChange(-VOLUME_STEP)))
MODE_ITEMS = (
    MenuItem(Line.WITH_VOICE, commands.SetVoice("voice")),
    MenuItem(Line.CHIME_ONLY, commands.SetVoice("chime")),
    MenuItem(Line.LIGHTS_ONLY, commands.SetVoice("lights")),
)
MENU = (
    MenuItem(Line.ITEM_NEW_GAME, commands.NewGame()),
    MenuItem(Line.ITEM_SHORT_GAME, TEAM_ITEMS),
    MenuItem(Line.ITEM_WALK_UP, commands.StartGame()),
    MenuItem(Line.ITEM_INTRODUCTION, commands.Introduce()),
    MenuItem(Line.ITEM_VOLUME, VOLUME_ITEMS),
    MenuItem(Line.ITEM_VOICE_MODE, MODE_ITEMS),
    MenuItem(Line.ITEM_SETUP, commands.Recalibrate()),
)


class Menu:
    """Again steps, Pause chooses and Undo leaves. It opens on no item, so a stray hold and press choose nothing."""

    def __init__(self, announcer: Announcer, rules: RuleSettings, clock: Callable[[], float]) -> None:
        self._announcer, self._rules, self._clock = announcer, rules, clock
        self._items: tuple[MenuItem, ...] = ()
        self._place: int | None = None
        self._quiet_since = 0.0

    @property
    def is_open(self) -> bool:
        return bool(self._items)

    def open(self) -> None:
        self._items, self._place = MENU, None
        self._say(Line.MENU, Line.MENU_HELP)

    def close(self) -> None:
        self._items = ()

    def press(self, button: int) -> commands.Command | None:
        """Returns the command that was chosen, if one was."""
        if button == AGAIN:
            self._go_to(self._items, 0 if self._place is None else (self._place + 1) % len(self._items))
        elif button == UNDO or self._place is None:
            self._leave()
        else:
            return self._choose(self._items[self._place])
        return None

    def repeat(self) -> None:
        if self._place is not None:
            self._go_to(self._items, self._place)

    def tick(self) -> None:
        if not self._announcer.silent:
            self._quiet_since = self._clock()
        elif self._clock() - self._quiet_since >= PATIENCE_SECONDS:
            self._leave()

    def _choose(self, item: MenuItem) -> commands.Command | None:
        match item.does:
            case tuple(items):
                self._go_to(items, 0)
                return None
            case _VolumeChange(by):  # The menu stays open and speaks at the new volume, for another step.
                volume = min(100, max(LOWEST_VOLUME, self._announcer.voice.volume + by))
                return commands.SetVoice(volume=volume)
            case _ShortGame(teams):
                self.close()
                names = self._announcer.wording.teams[:teams]
                return commands.StartGame(names, "classroom", short_game(teams, self._rules.changes))
            case command:
                self.close()
                return command

    def _go_to(self, items: tuple[MenuItem, ...], place: int) -> None:
        self._items, self._place = items, place
        self._say(items[place].line)

    def _leave(self) -> None:
        self.close()
        self._say(Line.MENU_CLOSED)

    def _say(self, *words: Line) -> None:
        self._quiet_since = self._clock()
        self._announcer.announce(Cue.of(CueKind.MENU, *words), aloud=True)

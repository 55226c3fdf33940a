"""The spoken menu, which holds all that the three presses do not."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.house import short_game
from glueckhaus_cam.settings import RuleSettings
from glueckhaus_cam.settings.saved_rules import load_saved_rules
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.cues import Cue, CueKind

PATIENCE_SECONDS = 10  # Of silence, before the menu closes. Throws wait meanwhile, so it is short.
VOLUME_STEP = 20
LOWEST_VOLUME = 20  # Below this, the menu could not be heard to turn it up again.


@dataclass(frozen=True)
class MenuItem:
    line: Phrase
    does: "commands.Command | int | tuple[MenuItem, ...]" = ()  # A number changes the volume by so much.

    @property
    def label(self) -> str:
        return str(self.line).rstrip(".")


TEAM_LINES = {2: Line.TWO_TEAMS, 3: Line.THREE_TEAMS, 4: Line.FOUR_TEAMS}
MODE_LINES = {Line.WITH_VOICE: "voice", Line.CHIME_ONLY: "chime", Line.LIGHTS_ONLY: "lights"}
MENU = (
    MenuItem(Line.ITEM_NEW_GAME, commands.NewGame()),
    MenuItem(Line.ITEM_SHORT_GAME),
    MenuItem(Line.ITEM_WALK_UP, commands.StartGame()),
    MenuItem(Line.ITEM_SAVED_RULES),
    MenuItem(Line.ITEM_INTRODUCTION, commands.Introduce()),
    MenuItem(Line.ITEM_VOLUME, (MenuItem(Line.LOUDER, VOLUME_STEP), MenuItem(Line.QUIETER, -VOLUME_STEP))),
    MenuItem(Line.ITEM_VOICE_MODE, tuple(MenuItem(line, commands.SetVoice(mode)) for line, mode in MODE_LINES.items())),
    MenuItem(Line.ITEM_SETUP, commands.Recalibrate()),
)


class Menu:
    """It is open while it is the announcer's topic. It opens on no item, so a stray hold and press choose nothing."""

    def __init__(self, announcer: Announcer, rules: RuleSettings, data: Path, clock: Callable[[], float]) -> None:
        self._announcer, self._rules, self._data, self._clock = announcer, rules, data, clock
        self._items: tuple[MenuItem, ...] = ()
        self._place = -1
        self._quiet_since = 0.0

    def open(self, roster: Sequence[str]) -> None:
        filled_in: dict[Phrase, tuple[MenuItem, ...]] = {
            Line.ITEM_SHORT_GAME: tuple(
                self._with_teams(teams, commands.StartGame((), "classroom", short_game(teams, self._rules.changes)))
                for teams in TEAM_LINES
            ),
            Line.ITEM_SAVED_RULES: tuple(self._saved_rules_items(roster)),
        }
        items = (replace(item, does=filled_in.get(item.line, item.does)) for item in MENU)
        self._go_to(tuple(item for item in items if item.does), -1)

    def step(self) -> None:
        self._go_to(self._items, (self._place + 1) % len(self._items))

    def choose(self) -> commands.Command | None:
        match self._items[self._place].does if self._place >= 0 else None:
            case None:
                self.leave()
            case tuple(items):
                self._go_to(items, 0)
            case int(step):
                return commands.SetVoice(volume=min(100, max(LOWEST_VOLUME, self._announcer.voice.volume + step)))
            case command:
                return command
        return None

    def leave(self) -> None:
        self._announcer.announce(Cue.of(CueKind.INFO, Line.MENU_CLOSED), aloud=True)

    def tick(self) -> None:
        if self._announcer.speaking:
            self._quiet_since = self._clock()
        elif self._clock() - self._quiet_since >= PATIENCE_SECONDS:
            self.leave()

    def _with_teams(self, teams: int, game: commands.StartGame) -> MenuItem:
        return MenuItem(TEAM_LINES[teams], replace(game, players=self._announcer.speech.wording.teams[:teams]))

    def _saved_rules_items(self, roster: Sequence[str]) -> Iterator[MenuItem]:
        with suppress(BadInputError):  # The staff page names a damaged file.
            for saved in load_saved_rules(self._data):
                game = commands.StartGame((), saved.rules.name, saved.changes)
                same = [MenuItem(Line.SAME_PLAYERS, replace(game, players=roster))] if len(roster) > 1 else []
                teams = (*same, *(self._with_teams(number, game) for number in TEAM_LINES))
                yield MenuItem(Line.RULES_NAMED(name=saved.name), game if saved.rules.walk_up else teams)

    def _go_to(self, items: tuple[MenuItem, ...], place: int) -> None:
        self._items, self._place, self._quiet_since = items, place, self._clock()
        words = (items[place].line,) if place >= 0 else (Line.MENU, Line.MENU_HELP)
        self._announcer.announce(Cue.of(CueKind.MENU, *words), aloud=True)

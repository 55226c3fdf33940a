"""The pages and requests under /games. They are open to all, and change nothing."""

from flask import Blueprint, abort, render_template

from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.boardgames.computer import Level
from glueckhaus_cam.boardgames.guides import CREDIT, GUIDES
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_BOARD_GAME_STEPS
from glueckhaus_cam.printing.paper import PAPERS
from glueckhaus_cam.rules.house import TITLES
from glueckhaus_cam.web.bodies import Body, json_body
from glueckhaus_cam.web.games.search_process import SearchProcess, SearchRequest
from glueckhaus_cam.web.games.view import GameView, view_after

NAME_CHARACTERS = 40  # Of a move or a level. Jumping all twelve men takes 38.
LARGEST_SEED = 2**32


def games_blueprint(search_process: SearchProcess) -> Blueprint:
    games = Blueprint("games", __name__, url_prefix="/games", template_folder="templates", static_folder="static")

    @games.get("/")
    def index() -> str:
        pictures = {name: view_after(start(name), GUIDES[name].pictured, ()) for name in GAMES}
        return render_template(
            "games/index.html", games=GAMES, guides=GUIDES, pictures=pictures, papers=PAPERS, rule_sets=TITLES
        )

    @games.get("/<name>")
    def play(name: str) -> str:
        game = start(_known(name)).game
        return render_template("games/play.html", game=game, guide=GUIDES[name], credit=CREDIT, levels=list(Level))

    @games.post("/api/<name>/touch")
    def touch(name: str) -> GameView:
        body = json_body()
        return view_after(start(_known(name), **_options(body)), _steps(body, "moves"), _steps(body, "touched"))

    @games.post("/api/<name>/think")
    def think(name: str) -> dict[str, str | None]:
        body = json_body()
        options = _options(body)
        start(_known(name), **options)  # Wrong options are refused here, before they take a place in the queue.
        moves, seed = _steps(body, "moves"), body.whole("seed", 0, LARGEST_SEED)
        asked = SearchRequest(name, tuple(options.items()), moves, _level(body), seed, _steps(body, "touched"))
        return {"move": search_process.ask(asked)}

    return games


def _known(name: str) -> str:
    if name not in GAMES:
        abort(404, f"There is no such board game. Choose one of: {', '.join(GAMES)}.")
    return name


def _options(body: Body) -> dict[str, bool]:
    return body.part("options").fields if body.has("options") else {}


def _steps(body: Body, key: str) -> tuple[str, ...]:
    steps = body.texts(key, NAME_CHARACTERS) if body.has(key) else ()
    if len(steps) > MAX_BOARD_GAME_STEPS:
        raise BadInputError(f'"{key}" is longer than any game, at over {MAX_BOARD_GAME_STEPS} steps. Start a new game.')
    return steps


def _level(body: Body) -> str:
    level = body.text("level", NAME_CHARACTERS)
    if level not in list(Level):
        raise BadInputError(f"There is no level {level!r}. Choose one of: {', '.join(Level)}.")
    return level

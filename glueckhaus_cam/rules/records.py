"""A game or a slip as plain JSON values, and back."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from glueckhaus_cam.rules.game import Game, Loan, Seat
from glueckhaus_cam.rules.house import PRESETS
from glueckhaus_cam.rules.slips import Slip


def game_to_json(game: Game) -> dict[str, Any]:
    """What only some games count is left out of the others, since every row of the log holds one."""
    counted = {
        "rounds": game.rounds,
        "throw_off": [list(pair) for pair in game.throw_off.items()],
        "totals": [list(pair) for pair in game.totals.items()],
    }
    return {key: value for key, value in counted.items() if value} | {
        "rules": game.rules.as_json(),
        "board": {str(square): coins for square, coins in game.board.items()},
        "seats": [[seat.player, seat.purse, seat.playing] for seat in game.seats],
        "turn": game.turn,
        "stake": game.stake,
        "house": game.house,
        "loans": [[loan.lender, loan.borrower, loan.coins] for loan in game.loans],
        "next_players": list(game.next_players),
        "rolls": game.rolls,
        "kings": game.kings,
        "seconds": game.seconds,
        "last_round": game.last_round,
        "thrown": list(game.thrown),
        "over": game.over,
        "winners": list(game.winners),
    }


def game_from_json(record: Mapping[str, Any]) -> Game:
    """Raises ValueError if the record is damaged."""
    try:
        return Game(
            rules=dataclasses.replace(PRESETS[record["rules"]["name"]], **record["rules"]),
            board={int(square): int(coins) for square, coins in record["board"].items()},
            seats=tuple(Seat(*seat) for seat in record["seats"]),
            turn=record["turn"],
            stake=int(record["stake"]),
            house=int(record["house"]),
            loans=tuple(Loan(*loan) for loan in record["loans"]),
            next_players=tuple(record["next_players"]),
            rolls=int(record["rolls"]),
            kings=int(record["kings"]),
            seconds=float(record["seconds"]),
            last_round=bool(record.get("last_round")),
            rounds=int(record.get("rounds", 0)),
            thrown=tuple(record["thrown"] if "thrown" in record else _seated_before_the_thrower(record)),
            throw_off=dict(record.get("throw_off", ())),
            totals=dict(record.get("totals", ())),
            over=bool(record["over"]),
            winners=tuple(record["winners"]),
        )
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"not a stored game: {error!r}") from error


def _seated_before_the_thrower(record: Mapping[str, Any]) -> list[int]:
    """Log formats 1 and 2 do not say who has thrown in this round."""
    players = [player for player, *_ in record["seats"]]
    counts_rounds = record["rules"].get("equal_turns") and record["turn"] in players
    return players[: players.index(record["turn"])] if counts_rounds else []


def slip_to_json(slip: Slip) -> dict[str, Any]:
    return {"squares": [[square, *coins] for square, coins in slip.squares.items()], "player": slip.player}


def slip_from_json(record: Mapping[str, Any]) -> Slip:
    return Slip({square: (had, has) for square, had, has in record["squares"]}, record["player"])

"""The fields of a JSON request, each checked before it is used."""

import json
from dataclasses import dataclass
from typing import Any, TypeGuard

from flask import request

from glueckhaus_cam.errors import BadInputError


@dataclass(frozen=True)
class Body:
    fields: dict[str, Any]

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def text(self, key: str, limit: int) -> str:
        value = self.fields.get(key)
        if not _is_text(value, limit):
            raise BadInputError(f'"{key}" must be text of at most {limit} characters.')
        return value

    def whole(self, key: str, low: int, high: int) -> int:
        value = self.fields.get(key)
        if type(value) is not int or not low <= value <= high:  # Not isinstance: true is no number.
            raise BadInputError(f'"{key}" must be a whole number from {low} to {high}.')
        return value

    def flag(self, key: str) -> bool:
        value = self.fields.get(key)
        if not isinstance(value, bool):
            raise BadInputError(f'"{key}" must be true or false.')
        return value

    def texts(self, key: str, limit: int) -> tuple[str, ...]:
        values = self.fields.get(key)
        if not isinstance(values, list) or not all(_is_text(value, limit) for value in values):
            raise BadInputError(f'"{key}" must be a list of texts, each of at most {limit} characters.')
        return tuple(values)

    def part(self, key: str) -> "Body":
        """An empty one, if it is left out."""
        value = self.fields[key] if self.has(key) else {}
        if not isinstance(value, dict):
            raise BadInputError(f'"{key}" must be a JSON object.')
        return Body(value)


def json_body() -> Body:
    try:
        fields = json.loads(request.get_data())
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BadInputError('The request is not a JSON object. Send one, such as {"faces": [3, 4]}.')
    return Body(fields)


def _is_text(value: object, limit: int) -> TypeGuard[str]:
    # JSON can carry half of a surrogate pair, which no file or database takes.
    return isinstance(value, str) and len(value) <= limit and not any("\ud800" <= c <= "\udfff" for c in value)

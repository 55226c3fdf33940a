"""An option's default, help and allowed values, declared together and checked in one way."""

import dataclasses
import difflib
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from glueckhaus_cam.errors import BadInputError

Value = TypeVar("Value")


@dataclass(frozen=True)
class Option:
    """The default's type is the option's type. `low` and `high` bound a number, a list's numbers or a text's length."""

    default: object
    help: str
    choices: tuple[object, ...] = ()
    low: float = 0
    high: float = 0
    or_empty: bool = False  # For a list.

    @property
    def allowed(self) -> str:
        """What may be written, in words."""
        if self.choices:
            return either(f'"{choice}"' if isinstance(choice, str) else str(choice) for choice in self.choices)
        span = f"from {self.low:g} to {self.high:g}"
        match self.default:
            case bool():
                return "true or false"
            case int():
                return f"a whole number {span}"
            case float():
                return f"a number {span}"
            case tuple():
                return f"a list of {len(self.default)} whole numbers {span}" + (
                    ", or [] for none" if self.or_empty else ""
                )
        return f"text of at most {self.high:g} letters" if self.high else "text in quotes"

    def checked(self, key: str, value: object) -> object:
        understood = self._understood(value)
        if understood is None or (self.choices and understood not in self.choices):
            raise BadInputError(f"{key} cannot be {reprlib.repr(value)}. Use {self.allowed}.")
        return understood

    def _understood(self, value: object) -> object | None:
        match self.default, value:
            case bool(), bool():
                return value
            case bool(), str(text):
                return {"true": True, "yes": True, "false": False, "no": False}.get(text.strip().lower())
            case bool(), _:
                return None
            case int(), _:
                return self._whole(value)
            case float(), _:
                return self._number(value)
            case tuple(default), list(items) | tuple(items) if len(items) == len(default) or (
                self.or_empty and not items
            ):
                numbers = tuple(self._whole(item) for item in items)
                return None if None in numbers else numbers
            case str(), str(text) if text.isprintable() and len(text) <= (self.high or len(text)):
                return plain_word(text) if self.choices else text.strip()
        return None

    def _whole(self, value: object) -> int | None:
        number = self._number(value)
        return int(number) if number is not None and number.is_integer() else None

    def _number(self, value: object) -> float | None:
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            return None
        try:
            number = float(value)
        except (ValueError, OverflowError):
            return None
        return number if self.choices or self.low <= number <= self.high else None


def option(
    default: Value, help: str, choices: tuple[Value, ...] = (), low: float = 0, high: float = 0, or_empty: bool = False
) -> Value:
    """A dataclass field that is an option."""
    return dataclasses.field(default=default, metadata={"option": Option(default, help, choices, low, high, or_empty)})


def options_of(declaration: type[Any]) -> dict[str, Option]:
    return {field.name: field.metadata["option"] for field in dataclasses.fields(declaration) if field.metadata}


def checked_values(options: Mapping[str, Option], values: Mapping[str, object], prefix: str = "") -> dict[str, Any]:
    """The values in their proper types, under their proper keys."""
    checked = {}
    for written, value in values.items():
        key = known_key(written, options, prefix)
        if key in checked:
            raise BadInputError(f"{prefix}{key} is given twice. Remove one.")
        checked[key] = options[key].checked(prefix + key, value)
    return checked


def known_key(written: str, keys: Iterable[str], prefix: str = "") -> str:
    """The key that was meant, whatever its letter case and whether it has dashes or underscores."""
    keys = list(keys)
    key = plain_word(written).replace("-", "_")
    if key in keys:
        return key
    hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(key[:100], keys, n=1))
    raise BadInputError(f"There is no setting {reprlib.repr(prefix + written)}.{hint} Use {either(keys)}.")


def plain_word(text: str) -> str:
    """'Open Table' and 'open_table' both mean 'open-table'."""
    return "-".join(text.lower().replace("_", " ").split())


def either(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last

"""Are the dice fair? Pearson's chi-squared test, in plain words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

FACE_WAYS = dict.fromkeys(range(1, 7), 1)
TOTAL_WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}

MIN_EXPECTED = 5  # With fewer in the rarest cell, the test's odds do not hold.
SUSPICIOUS_CHANCE = 0.01  # Staff run two tests on every report; at the usual 5%, fair dice would often be accused.


@dataclass(frozen=True)
class Fairness:
    observed: Mapping[int, int]
    expected: Mapping[int, float]
    rolls: int
    rolls_needed: int
    chi_squared: float
    freedom: int
    chance: float | None  # That fair dice give a result at least this lopsided. None with too few rolls.

    @property
    def verdict(self) -> str:
        if self.chance is None:
            return "Too few rolls to tell."
        return "These dice may be uneven." if self.chance < SUSPICIOUS_CHANCE else "No sign of unfair dice."

    @property
    def reason(self) -> str:
        if self.chance is None:
            return f"The test needs {self.rolls_needed} rolls, and has {self.rolls}."
        if self.chance >= SUSPICIOUS_CHANCE:
            return f"Fair dice give a result at least this lopsided about {min(self.chance, 0.99):.0%} of the time."
        odds = "less than once in 1,000" if self.chance < 0.001 else f"about once in {round(1 / self.chance, -1):,.0f}"
        return f"Fair dice give a result this lopsided {odds} tries. Check for misreads, or try other dice."


def of_faces(counts: Mapping[int, int]) -> Fairness:
    return _compare(counts, FACE_WAYS, counts_a_roll=2)


def of_totals(counts: Mapping[int, int]) -> Fairness:
    return _compare(counts, TOTAL_WAYS, counts_a_roll=1)


def chance_of_at_least(chi_squared: float, freedom: int) -> float:
    """The upper tail, built up two degrees of freedom at a time from its closed forms for one and for none."""
    if chi_squared <= 0:
        return 1.0
    half = chi_squared / 2
    chance = math.erfc(math.sqrt(half)) if freedom % 2 else 0.0
    for lower in range(freedom % 2, freedom, 2):
        chance += math.exp(lower / 2 * math.log(half) - half - math.lgamma(lower / 2 + 1))
    return min(chance, 1.0)


def _compare(counts: Mapping[int, int], ways: Mapping[int, int], counts_a_roll: int) -> Fairness:
    count, all_ways = sum(counts.values()), sum(ways.values())
    expected = {value: count * way / all_ways for value, way in ways.items()}
    chi_squared = sum((counts[value] - mean) ** 2 / mean for value, mean in expected.items() if mean)
    rolls, freedom = count // counts_a_roll, len(ways) - 1
    needed = math.ceil(MIN_EXPECTED * all_ways / min(ways.values()) / counts_a_roll)
    chance = chance_of_at_least(chi_squared, freedom) if rolls >= needed else None
    return Fairness(counts, expected, rolls, needed, chi_squared, freedom, chance)

"""What a user may set about a check."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """`timeout` sets how much counted work a claim gets, and the clock that backs that count up."""

    timeout: float = 10.0
    digits: int = 50

"""People and bots."""

from enum import StrEnum


class PlayerKind(StrEnum):
    """Which players are meant."""

    PEOPLE = "PEOPLE"
    BOTS = "BOTS"
    ANY = "ANY"

    @classmethod
    def of(cls, *, is_bot: bool) -> "PlayerKind":
        return cls.BOTS if is_bot else cls.PEOPLE

    def includes(self, other: "PlayerKind") -> bool:
        return self in (PlayerKind.ANY, other)

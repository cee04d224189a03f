"""What a server for members only lets anyone ask. A root field that is not listed takes a token."""

from typing import Final

from api.execution.documents import Operation

# Without a token, none of these leads to a player, a match or a tournament.
OPEN_FIELDS: Final = frozenset(
    {
        *("__schema", "__type", "__typename"),
        *("server", "serverUpdates", "cards", "dice"),
        *("register", "logIn", "recoverAccount", "me", "account"),
        *("appRequest", "deviceRequest", "authorizeApp", "authorizeDevice"),
    }
)


def is_open_to_strangers(operation: Operation) -> bool:
    return operation.root_fields <= OPEN_FIELDS

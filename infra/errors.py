"""The two ways in which infrastructure fails."""


class SetupError(Exception):
    """The operator has to change something. The message is one line that says what."""


class StorageUnavailable(Exception):
    """The database did not answer. A write may or may not have happened; trying again is safe."""


def first_line(error: BaseException) -> str:
    """The first line of the error's message, or its type's name if it has none."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]

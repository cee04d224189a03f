"""Reading the token that a request brings."""


def bearer_token(authorization: object) -> str | None:
    """The token in an Authorization value, with or without `Bearer`. None if there is none.

    Any other text counts as a token too, so that its sender hears that it is not a valid one.
    """
    words = authorization.split() if isinstance(authorization, str) else []
    if words and words[0].lower() == "bearer":
        del words[0]
    return " ".join(words)[:200] or None

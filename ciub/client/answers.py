"""Reading the JSON that a server sends, with its size and its shape checked."""

from typing import TYPE_CHECKING, Annotated, Any, Final, TypeVar, cast

import msgspec

from ciub.client.errors import BadAnswer, ClientError, Json, Refused, RetryableFailure

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")

MOST_BYTES: Final = 32 * 2**20
MOST_VALUES: Final = 2_000_000  # tiny ones cost far more in memory than as text
MOST_LETTERS: Final = 2000  # of an error's message

Seconds = Annotated[float, msgspec.Meta(ge=0, le=10**9)]
_Code = Annotated[str, msgspec.Meta(max_length=100)]


class Shape(msgspec.Struct, rename="camel"):
    """The base of the shapes of answers."""


class _Extensions(Shape):
    code: _Code = "BAD_RESPONSE"
    retryable: bool = False
    retry_after_seconds: Seconds | None = None


class _Error(Shape):
    message: str
    extensions: _Extensions | None = None


class _Answer(Shape):
    data: Json | msgspec.UnsetType | None = msgspec.UNSET
    errors: list[_Error] | None = None


class _Refusal(Shape):
    code: _Code = ""
    message: str = ""
    retry_after_seconds: Seconds | None = None


def parsed(text: bytes | str) -> Any:
    """The JSON's value, or None if it is no JSON. Raises `BadAnswer`."""
    raw = text.encode() if isinstance(text, str) else text
    if sum(map(raw.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise BadAnswer(f"an answer has more than {MOST_VALUES:,} values")
    try:
        return msgspec.json.decode(raw)
    except RecursionError:
        raise BadAnswer("an answer is nested too deeply") from None
    except (msgspec.DecodeError, UnicodeError):
        return None


def shaped(value: object, shape: "TypeForm[T]") -> T:
    """Raises `BadAnswer` unless the value has the shape."""
    try:
        return cast(T, msgspec.convert(value, shape))
    except msgspec.ValidationError as error:
        raise BadAnswer(f"an answer is malformed: {str(error)[:MOST_LETTERS]}") from None


def data_in(value: object) -> Json:
    """The data of a GraphQL answer. Raises its first error, or else `BadAnswer`."""
    answer = shaped(value, _Answer)
    if answer.errors:
        first = answer.errors[0]
        said = first.extensions or _Extensions()
        error = ClientError(said.code, first.message[:MOST_LETTERS], said.retry_after_seconds)
        if said.retryable:
            raise RetryableFailure(error, may_have_run=answer.data is not msgspec.UNSET)
        raise error
    if not isinstance(answer.data, dict):
        raise BadAnswer("an answer has neither data nor errors")
    return answer.data


def check_refusals(data: Json) -> None:
    """Raises the first refusal in the data, as a `RetryableFailure` if it names a time to wait."""
    for payload in data.values():
        if isinstance(payload, dict) and payload.get("refusal"):
            said = shaped(payload["refusal"], _Refusal)
            wait = said.retry_after_seconds
            refused = Refused(said.code, said.message[:MOST_LETTERS], wait)
            refused.match = shaped(payload.get("match"), Json | None)
            raise refused if wait is None else RetryableFailure(refused, may_have_run=len(data) > 1)


def at(data: Json, *path: str) -> Any:
    """The value under these keys, or None if the last is missing. Raises `BadAnswer`."""
    value: Any = data
    for key in path:
        value = shaped(value, Json).get(key)
    return value

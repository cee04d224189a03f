"""Who is asking, and who may call each use case."""

from collections.abc import Callable
from enum import Enum, auto
from functools import update_wrapper
from typing import Concatenate, Final, Generic, NamedTuple, ParamSpec, TypeVar

from api.services import Services
from domain.match.ids import PlayerId
from domain.refusals import RefusalCode, Refused
from infra.accounts.accounts import Viewer

P = ParamSpec("P")
T = TypeVar("T", covariant=True)


class Role(Enum):
    """What a use case can require. A caller has several."""

    ANYONE = auto()
    READER = auto()  # has any valid token
    PLAYER = auto()  # has a FULL token, or is the server acting for a player
    MANAGER = auto()  # has a FULL token, and so may change the account
    OWNER = auto()  # has a FULL token that does not expire
    MODERATOR = auto()  # is an OWNER whom the operator has appointed, or the operator
    OPERATOR = auto()  # runs a `ciub` command
    SERVER = auto()  # is one of the workers


_STRANGER: Final = frozenset({Role.ANYONE})
_READER: Final = _STRANGER | {Role.READER}
_MANAGER: Final = _READER | {Role.PLAYER, Role.MANAGER}
_OWNER: Final = _MANAGER | {Role.OWNER}
_MODERATOR: Final = _OWNER | {Role.MODERATOR}


class Caller(NamedTuple):
    """Whoever calls a use case. `address` is what rates are counted against."""

    roles: frozenset[Role]
    player: PlayerId | None = None
    viewer: Viewer | None = None
    address: str = ""
    sent_token: bool = False

    @classmethod
    def of_request(cls, viewer: Viewer | None, address: str, *, sent_token: bool) -> "Caller":
        """A client of the API. `viewer` is None if it sent no token, or an invalid one."""
        if viewer is None:
            return cls(_STRANGER, None, None, address, sent_token)
        roles = _READER if viewer.is_read_only else _MANAGER if viewer.has_expiry else _OWNER
        return cls(roles, viewer.player_id, viewer, address, sent_token)

    @classmethod
    def acting_for(cls, player: PlayerId) -> "Caller":
        """The server in a player's seat: as one of its bots, or to withdraw the player."""
        return cls(_STRANGER | {Role.PLAYER}, player)

    @property
    def id(self) -> PlayerId:
        """The caller's player id. Only for a use case that requires a player or a token."""
        assert self.player is not None
        return self.player

    @property
    def token_holder(self) -> Viewer:
        """The caller and their token, in a use case that requires READER, MANAGER or OWNER."""
        assert self.viewer is not None
        return self.viewer

    async def with_appointment(self, services: Services) -> "Caller":
        """This caller, as a moderator if that is true at this very moment."""
        if Role.OWNER in self.roles and await services.moderation.is_moderator(self.id):
            return self._replace(roles=_MODERATOR)
        return self

    def require(self, role: Role) -> None:
        """Raises `Refused` unless the caller has the role."""
        if role not in self.roles:
            raise self._refusal(role)

    def _refusal(self, role: Role) -> Refused:
        if self.roles == _STRANGER:
            invalid = "the token is unknown, revoked or expired, or its account is banned"
            problem = invalid if self.sent_token else "no token came"
            message = f"{problem}; register or log in, and send Authorization: Bearer <token>"
            return Refused(RefusalCode.UNAUTHENTICATED, message)
        if self.roles == _READER and role in _MODERATOR:
            return Refused(RefusalCode.FORBIDDEN, "this token can only read")
        if self.roles == _MANAGER and role in _MODERATOR:
            return Refused(RefusalCode.FORBIDDEN, "a token that expires cannot do this")
        who = "a moderator" if role is Role.MODERATOR else f"the {role.name.lower()}"
        return Refused(RefusalCode.FORBIDDEN, f"only {who} can do this")


OPERATOR: Final = Caller(_STRANGER | {Role.MODERATOR, Role.OPERATOR})
SERVER: Final = Caller(_STRANGER | {Role.SERVER})


class UseCase(Generic[P, T]):
    """A function of the services, a caller and its own arguments, which checks the caller first."""

    def __init__(self, role: Role, function: Callable[Concatenate[Services, Caller, P], T]) -> None:
        self.role = role
        self._function = function
        update_wrapper(self, function)

    def __call__(
        self, services: Services, caller: Caller, /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        caller.require(self.role)
        return self._function(services, caller, *args, **kwargs)


def requires(
    role: Role,
) -> Callable[[Callable[Concatenate[Services, Caller, P], T]], UseCase[P, T]]:
    """A decorator that makes a function a use case, which only callers with this role can run."""
    return lambda function: UseCase(role, function)

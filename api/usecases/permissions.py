"""Who is asking, and who may call each use case."""

from collections.abc import Callable
from enum import Enum, auto
from functools import update_wrapper
from typing import Concatenate, Final, Generic, NamedTuple, ParamSpec, TypeVar

from api.services import Services
from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts.accounts import Viewer
from infra.accounts.tokens import TokenScope

P = ParamSpec("P")
T = TypeVar("T", covariant=True)


class Role(Enum):
    """What a use case can require. A caller has several."""

    ANYONE = auto()
    READER = auto()  # has any valid token
    PLAYER = auto()  # has a FULL or PLAY token, or is the server acting for a player
    MANAGER = auto()  # has a FULL token, and so may change the account
    OWNER = auto()  # has a FULL token that does not expire
    MODERATOR = auto()  # is an OWNER whom the operator has appointed, or the operator
    OPERATOR = auto()  # runs a `ciub` command
    SERVER = auto()  # is one of the workers


_STRANGER: Final = frozenset({Role.ANYONE})
_READER: Final = _STRANGER | {Role.READER}
_PLAYER: Final = _READER | {Role.PLAYER}
_MANAGER: Final = _PLAYER | {Role.MANAGER}
_OWNER: Final = _MANAGER | {Role.OWNER}
_MODERATOR: Final = _OWNER | {Role.MODERATOR}

_OF_SCOPE: Final = {TokenScope.READ_ONLY: _READER, TokenScope.PLAY: _PLAYER}
_LIMITED: Final = {
    _READER: Reason.TOKEN_IS_READ_ONLY,
    _PLAYER: Reason.TOKEN_IS_FOR_PLAY,
    _MANAGER: Reason.TOKEN_EXPIRES,
}
_ONLY: Final = {
    Role.MODERATOR: Reason.MODERATORS_ONLY,
    Role.OPERATOR: Reason.OPERATOR_ONLY,
    Role.SERVER: Reason.SERVER_ONLY,
}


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
        roles = _OF_SCOPE.get(viewer.scope) or (_MANAGER if viewer.has_expiry else _OWNER)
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
        """The caller and their token, in a use case that only a token can run."""
        assert self.viewer is not None
        return self.viewer

    async def with_appointment(self, services: Services) -> "Caller":
        """This caller, as a moderator if that is true at this very moment."""
        if Role.OWNER in self.roles and await services.community.moderation.is_moderator(self.id):
            return self._replace(roles=_MODERATOR)
        return self

    def require(self, role: Role) -> None:
        """Raises `Refused` unless the caller has the role."""
        if role not in self.roles:
            raise self._refusal(role)

    def _refusal(self, role: Role) -> Refused:
        if self.roles == _STRANGER:
            return Refused(Reason.INVALID_TOKEN if self.sent_token else Reason.NO_TOKEN)
        if role in _MODERATOR and self.roles in _LIMITED:
            return Refused(_LIMITED[self.roles])
        return Refused(_ONLY.get(role, Reason.PLAYERS_ONLY))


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

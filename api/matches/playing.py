"""Making moves: in notation, or through one typed mutation per move."""

from collections.abc import Awaitable, Callable, Sequence

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.fields import given, mutation, optional
from api.matches.payload import CommandInput, MatchPayload, act_on_match, answer_with_match
from api.services import Services
from api.usecases.permissions import Caller
from api.usecases.playing import check_number_of_moves, give_time, play_move, play_moves
from domain.game import moves
from domain.game.dice import Color, Face
from domain.game.notation import color_pair, parse_card, parse_dice, parse_die, parse_move
from domain.game.supposing import MAX_MOVES
from domain.match.decide import MAX_TIMES_GIVEN
from domain.match.ids import MatchId
from domain.refusals import at_index
from infra.matches.command_path import CommandResult


@strawberry.input
class MoveInput(CommandInput):
    expected_version: int | None = optional(
        "Refuse with STALE_VERSION unless the match is at this version."
    )


@strawberry.input(description="Any move, in notation.")
class PlayMoveInput(MoveInput):
    move: str = field(description="Such as `keep white1`. Case and extra spaces do not matter.")


@strawberry.input(description="Several moves of one turn, in notation.")
class PlayMovesInput(MoveInput):
    moves: list[str] = field(description=f"From 1 to {MAX_MOVES}, in order.")


@strawberry.input(description="The match in which an opponent is on turn.")
class GiveTimeInput(CommandInput):
    pass


@strawberry.input(description="The move `mark`.")
class PlaceMarkerInput(MoveInput):
    card: str = field(description="The code of a displayed card that has no marker.")


@strawberry.input(description="The move `remove`.")
class RemoveCardInput(MoveInput):
    card: str = field(description="The code of a top-row card.")


@strawberry.input(description="The move `roll`.")
class RollDiceInput(MoveInput):
    pass


@strawberry.input(description="The move `keep`.")
class KeepDiceInput(MoveInput):
    dice: list[str] = field(description="The codes of one or more dice. All are kept, or none.")


@strawberry.input(description="The move `swap`.")
class SwapDieInput(MoveInput):
    die: str = field(description="The code of a die that shows swap.")
    color: Color = field(description="The other colour to take.")


@strawberry.input(description="The move `reroll`.")
class RerollDieInput(MoveInput):
    die: str = field(description="The code of a die that shows reroll.")
    target: str = field(description="The code of the die to throw: any of the hand.")


@strawberry.input(description="The move `adjust`.")
class AdjustDieInput(MoveInput):
    die: str = field(description="The code of a die that shows adjust.")
    target: str = field(description="The code of the die to turn: any of the hand.")
    face: Face = field(description="One of the target's sides.")


@strawberry.input(description="The move `claim`.")
class ClaimCardInput(MoveInput):
    card: str = field(description="The code of a card that the tray fulfils.")
    promote: str | None = optional("The top-row card to move down, while the pile has a card.")


@strawberry.input(description="The move `bonus`.")
class TakeBonusDieInput(MoveInput):
    color: Color | None = optional("Left out only when the supply is empty.")


@strawberry.input(description="The move `return`.")
class ReturnDiceInput(MoveInput):
    dice: list[str] = field(description="The codes of one or more dice. All go back, or none.")


@strawberry.input(description="The move `trade`.")
class TradeDieInput(MoveInput):
    die: str = field(description="The code of a die that shows trade in the tray.")
    colors: list[Color] = field(description="The two colours to take, which may be the same.")


@strawberry.input(description="The move `exchange`.")
class ExchangeDieInput(MoveInput):
    die: str = field(description="The code of a coloured die.")


@strawberry.input(description="The move `end`.")
class EndTurnInput(MoveInput):
    pass


@strawberry.input(description="The move `resign`.")
class ResignInput(MoveInput):
    pass


def play(info: Info, input: MoveInput, move: Callable[[], moves.Move]) -> Awaitable[MatchPayload]:
    """Plays the move that `move` reads from the input. An unreadable move becomes a refusal."""

    def act(services: Services, caller: Caller, match_id: MatchId) -> Awaitable[CommandResult]:
        version, request_id = given(input.expected_version), given(input.request_id)
        return play_move(
            services, caller, match_id, move(), expected_version=version, request_id=request_id
        )

    return answer_with_match(info, input.match_id, play_move.role, act)


def _parse_all(notations: Sequence[str]) -> list[moves.Move]:
    check_number_of_moves(notations)
    parsed = []
    for index, notation in enumerate(notations):
        with at_index(index):
            parsed.append(parse_move(notation))
    return parsed


@strawberry.type
class MoveMutations:
    @mutation("Any move in notation, such as one of `Board.legalMoves`.")
    async def play_move(self, info: Info, input: PlayMoveInput) -> MatchPayload:
        return await play(info, input, lambda: parse_move(input.move))

    @mutation(
        "Several moves of one turn, all or none. Only the last may be a chance move. A refusal of "
        "one of them has its place, from 0, in the parameter `index`."
    )
    async def play_moves(self, info: Info, input: PlayMovesInput) -> MatchPayload:
        def act(services: Services, caller: Caller, id: MatchId) -> Awaitable[CommandResult]:
            version, request_id = given(input.expected_version), given(input.request_id)
            parsed = _parse_all(input.moves)
            return play_moves(
                services, caller, id, parsed, expected_version=version, request_id=request_id
            )

        return await answer_with_match(info, input.match_id, play_moves.role, act)

    @mutation(
        "An opponent gives the player on turn one more `turnSeconds`: at most "
        f"{MAX_TIMES_GIVEN} times in a turn, and not in a tournament."
    )
    async def give_time(self, info: Info, input: GiveTimeInput) -> MatchPayload:
        return await act_on_match(info, input.match_id, give_time, given(input.request_id))

    @mutation("Reserve a displayed card.")
    async def place_marker(self, info: Info, input: PlaceMarkerInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Mark(parse_card(input.card)))

    @mutation("Replace a top-row card with the pile's first.")
    async def remove_card(self, info: Info, input: RemoveCardInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Remove(parse_card(input.card)))

    @mutation("Make the turn's first roll, or the next.")
    async def roll_dice(self, info: Info, input: RollDiceInput) -> MatchPayload:
        return await play(info, input, moves.Roll)

    @mutation("Put dice in the tray.")
    async def keep_dice(self, info: Info, input: KeepDiceInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Keep(parse_dice(input.dice)))

    @mutation("Swap a die for one of another colour.")
    async def swap_die(self, info: Info, input: SwapDieInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Swap(parse_die(input.die), input.color))

    @mutation("Use a reroll.")
    async def reroll_die(self, info: Info, input: RerollDieInput) -> MatchPayload:
        def move() -> moves.Reroll:
            return moves.Reroll(parse_die(input.die), parse_die(input.target))

        return await play(info, input, move)

    @mutation("Use an adjust.")
    async def adjust_die(self, info: Info, input: AdjustDieInput) -> MatchPayload:
        def move() -> moves.Adjust:
            return moves.Adjust(parse_die(input.die), parse_die(input.target), input.face)

        return await play(info, input, move)

    @mutation("Take a card that the tray fulfils.")
    async def claim_card(self, info: Info, input: ClaimCardInput) -> MatchPayload:
        def move() -> moves.Claim:
            promote = parse_card(input.promote) if input.promote else None
            return moves.Claim(parse_card(input.card), promote)

        return await play(info, input, move)

    @mutation("Take a die instead of a card.")
    async def take_bonus_die(self, info: Info, input: TakeBonusDieInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Bonus(given(input.color)))

    @mutation("Give dice back: down to five after a claim, or to a colour's limit.")
    async def return_dice(self, info: Info, input: ReturnDiceInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Return(parse_dice(input.dice)))

    @mutation("Trade a die 2-for-1.")
    async def trade_die(self, info: Info, input: TradeDieInput) -> MatchPayload:
        def move() -> moves.Trade:
            return moves.Trade(parse_die(input.die), color_pair(input.colors))

        return await play(info, input, move)

    @mutation("Exchange a coloured die for a white one.")
    async def exchange_die(self, info: Info, input: ExchangeDieInput) -> MatchPayload:
        return await play(info, input, lambda: moves.Exchange(parse_die(input.die)))

    @mutation("Pass the turn on.")
    async def end_turn(self, info: Info, input: EndTurnInput) -> MatchPayload:
        return await play(info, input, moves.End)

    @mutation("Leave a running match, on turn or not, and rank below all who stay.")
    async def resign(self, info: Info, input: ResignInput) -> MatchPayload:
        return await play(info, input, moves.Resign)

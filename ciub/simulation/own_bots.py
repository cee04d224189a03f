"""An author's own function as a bot: finding it, and holding it to the rules."""

import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Final

from ciub.engine import Board
from domain.bots.self_play import Strategy
from domain.game.moves import Move, Resign
from domain.game.notation import parse_move
from domain.game.position import Position
from domain.match.versions import current_rulebook
from domain.refusals import Refused, quoted

USUAL_FUNCTION: Final = "choose"


class BotFailure(Exception):
    """A bot cannot be loaded, or has gone wrong. `details` holds the position and any traceback."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message, details)
        self.message, self.details = message, details


def is_own_bot(name: str) -> bool:
    return ":" in name or name.lower().endswith(".py")


def own_strategy(name: str) -> Strategy:
    """The strategy of `FILE.py:FUNCTION` or `MODULE:FUNCTION`. Both raise `BotFailure`."""
    choose, rulebook = _function(name), current_rulebook()

    def play(position: Position) -> Move:
        board = Board(position, rulebook)
        try:
            with redirect_stdout(sys.stderr):  # so that the report stays whole
                notation = choose(board)
        except (Exception, SystemExit) as error:
            raise BotFailure(
                f"{name} raised {_named(error)}", f"{board}\n\n{_trace(error)}"
            ) from None
        if not isinstance(notation, str):
            raise BotFailure(
                f"{name} returned {notation!r:.60}, and not a move's notation", str(board)
            )
        try:
            move = parse_move(notation)
            if not isinstance(move, Resign) and (objection := rulebook.objection(position, move)):
                raise objection
        except Refused as refusal:
            why = f"{name} played {quoted(notation)}, which is illegal: {refusal.message}"
            raise BotFailure(why, str(board)) from None
        return move

    return play


@cache
def _function(name: str) -> Callable[[Board], object]:
    source, _, function = name.rpartition(":")
    if name.lower().endswith(".py"):
        source, function = name, USUAL_FUNCTION
    if source.lower().endswith(".py") and not Path(source).is_file():
        raise BotFailure(f"there is no file {source}")
    try:
        with redirect_stdout(sys.stderr):
            module = _load(source)
    except (Exception, SystemExit) as error:
        raise BotFailure(f"loading {source} raised {_named(error)}", _trace(error)) from None
    found: Callable[[Board], object] | None = getattr(module, function, None)
    if not callable(found):
        raise BotFailure(f"{source} has no function {quoted(function)}")
    return found


@cache
def _load(source: str) -> ModuleType:
    """As under `python FILE`, a bot can import the files beside it."""
    if not source.lower().endswith(".py"):
        sys.path.insert(0, str(Path.cwd()))
        return import_module(source)
    path = Path(source).resolve()
    sys.path.insert(0, str(path.parent))
    loader = SourceFileLoader(f"_bot_{len(sys.modules)}", str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _trace(error: BaseException) -> str:
    """The traceback, from the author's own code on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((__file__, "<frozen")):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()

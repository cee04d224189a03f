"""A game in which PettingZoo's agents take turns."""

import random
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ciub.engine import Board, Game, IllegalMoveError
from ciub.engine.board import position_and_rulebook
from ciub.engine.errors import refusals_as_illegal_moves
from ciub.env.actions import ACTIONS, action_of
from ciub.env.observation import observation_of
from domain.game.moves import Resign
from domain.game.notation import parse_move

Observation: TypeAlias = dict[str, NDArray[Any]]


def env(
    players: int = 2,
    *,
    rules: Literal["STANDARD", "DESIGNER"] = "STANDARD",
    length: Literal["NORMAL", "SHORT"] = "NORMAL",
    render_mode: Literal["ansi", "human"] | None = None,
) -> AECEnv:
    """An environment with the agents `player_0` and so on, by seat. Call `reset` first."""
    return OrderEnforcingWrapper(Environment(players, rules, length, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    """An agent acts once for each move, and so many times in a row. Rewards come at the end."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "ciub_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, players: int, rules: Any, length: Any, render_mode: str | None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self._seeds = random.Random()
        self._game = Game(players, rules=rules, length=length)
        self._legal: dict[int, str] = {}
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        size = len(observation_of(position_and_rulebook(self.board)[0], 0))
        self.action_spaces = {a: spaces.Discrete(len(ACTIONS)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, np.iinfo(np.uint8).max, (size,), np.uint8),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def board(self) -> Board:
        return self._game.board

    def action_for(self, move: str) -> int:
        """The action for a legal move in the notation, or for the first of its dice."""
        position, rulebook = position_and_rulebook(self.board)
        with refusals_as_illegal_moves():
            parsed = parse_move(move)
            if isinstance(parsed, Resign) or position.is_over:
                raise IllegalMoveError(f"there is no action for {parsed}")
            if objection := rulebook.objection(position, parsed):
                raise objection
        return action_of(parsed, position)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. One seed fixes the games of later resets too."""
        if seed is not None:
            self._seeds.seed(int(seed))
        position, _ = position_and_rulebook(self.board)
        self._game = Game(
            len(position.seats),
            seed=self._seeds.getrandbits(128),
            rules=position.rules.value,
            length=position.length.value,
        )
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_on()

    def observe(self, agent: str) -> Observation:
        mask = np.zeros(len(ACTIONS), np.int8)
        if agent == self.agent_selection:
            mask[list(self._legal)] = 1
        seen = observation_of(
            position_and_rulebook(self.board)[0], self.possible_agents.index(agent)
        )
        return {"observation": seen, "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Makes a move. One that the mask forbids raises `IllegalMoveError`."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or int(action) not in self._legal:
            raise IllegalMoveError(f"the action mask does not allow {action}")
        self._game.push(self._legal[int(action)])
        self._pass_on()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board)
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _pass_on(self) -> None:
        """Gives the move to the seat on turn, or hands out the rewards."""
        position, rulebook = position_and_rulebook(self.board)
        self._legal = {action_of(m, position): str(m) for m in rulebook.legal_moves(position)}
        if ranks := self.board.outcome():
            for agent, rank in zip(self.agents, ranks, strict=True):
                self.rewards[agent] = 0.0 if max(ranks) == 1 else 1.0 if rank == 1 else -1.0
                self.terminations[agent] = True
            self._accumulate_rewards()
        else:
            self.agent_selection = self.possible_agents[position.mover]

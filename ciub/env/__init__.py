"""The game as a PettingZoo environment. It needs the extra `pettingzoo`."""

from ciub.env.actions import ACTIONS
from ciub.env.environment import env

__all__ = ["ACTIONS", "env"]

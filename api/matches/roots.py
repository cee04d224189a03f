"""This feature's share of Query, Mutation and Subscription."""

from api.matches.following import MatchSubscriptions
from api.matches.lobby import LobbyMutations, LobbyQueries
from api.matches.match import MatchQueries
from api.matches.playing import MoveMutations

QUERIES: tuple[type, ...] = (MatchQueries, LobbyQueries)
MUTATIONS: tuple[type, ...] = (LobbyMutations, MoveMutations)
SUBSCRIPTIONS: tuple[type, ...] = (MatchSubscriptions,)

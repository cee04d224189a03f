"""The parts of Query, Mutation and Subscription that concern matches."""

from api.matches.feed import FeedQueries, FeedSubscriptions
from api.matches.following import MatchSubscriptions
from api.matches.listings import ListingQueries, ListingSubscriptions
from api.matches.lobby import LobbyMutations
from api.matches.match import MatchQueries
from api.matches.messages import MessageMutations, MessageSubscriptions
from api.matches.notifications import NotificationSubscriptions
from api.matches.playing import MoveMutations
from api.matches.presence import PresenceSubscriptions

QUERIES: tuple[type, ...] = (MatchQueries, ListingQueries, FeedQueries)
MUTATIONS: tuple[type, ...] = (LobbyMutations, MoveMutations, MessageMutations)
SUBSCRIPTIONS: tuple[type, ...] = (
    MatchSubscriptions,
    PresenceSubscriptions,
    ListingSubscriptions,
    NotificationSubscriptions,
    MessageSubscriptions,
    FeedSubscriptions,
)

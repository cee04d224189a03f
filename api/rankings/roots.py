"""This feature's share of Query and Subscription."""

QUERIES: tuple[type, ...] = ()
SUBSCRIPTIONS: tuple[type, ...] = ()

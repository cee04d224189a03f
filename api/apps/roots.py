"""The parts of Query and Mutation that concern apps."""

from api.apps.consent import ConsentMutations, ConsentQueries
from api.apps.webhooks import WebhookMutations, WebhookQueries

QUERIES: tuple[type, ...] = (ConsentQueries, WebhookQueries)
MUTATIONS: tuple[type, ...] = (ConsentMutations, WebhookMutations)

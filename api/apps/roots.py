"""The parts of Query and Mutation that concern apps."""

from api.apps.consent import ConsentMutations, ConsentQueries
from api.apps.push import PushMutations, PushQueries
from api.apps.webhooks import WebhookMutations, WebhookQueries

QUERIES: tuple[type, ...] = (ConsentQueries, WebhookQueries, PushQueries)
MUTATIONS: tuple[type, ...] = (ConsentMutations, WebhookMutations, PushMutations)

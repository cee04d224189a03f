"""The parts of Query and Mutation that concern moderation."""

from api.moderation.act_log import ActQueries
from api.moderation.acting import ActMutations
from api.moderation.reports import ReportMutations, ReportQueries

QUERIES: tuple[type, ...] = (ReportQueries, ActQueries)
MUTATIONS: tuple[type, ...] = (ReportMutations, ActMutations)

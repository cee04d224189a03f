"""What a process does once in its life is done once for all the servers in a test process."""

import sqlite3
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from unittest import mock

from api.execution.documents import Documents
from infra.concurrency import worker_pool
from infra.database import migrations
from infra.database.database import Database


@contextmanager
def reusing_set_up():
    with ExitStack() as stack:
        for patch in (_empty_schema(), _checked_documents(), _worker_processes(stack)):
            stack.enter_context(patch)
        yield


def _empty_schema():
    """A new SQLite file gets the statements that the migrations left in the first one."""
    upgrade = migrations._upgrade
    with tempfile.TemporaryDirectory() as folder:
        with closing(Database(f"sqlite:///{folder}/db")) as database:
            migrations.migrate(database)
        with closing(sqlite3.connect(f"{folder}/db")) as first:
            _begin, *statements, _commit = first.iterdump()

    def upgrade_quickly(connection, current):
        if current or connection.dialect.name != "sqlite":
            upgrade(connection, current)
        else:
            for statement in statements:
                connection.connection.execute(statement)

    return mock.patch.object(migrations, "_upgrade", upgrade_quickly)


def _checked_documents():
    check = Documents.check
    checked = lru_cache(2000)(lambda schema, limits, *text: check(Documents(schema, limits), *text))

    def check_once(documents, text, name=None):
        operation = checked(documents._schema, documents._limits, text, name)
        return replace(operation, estimator=copy(operation.estimator))

    return mock.patch.object(Documents, "check", check_once)


def _worker_processes(stack):
    @cache
    def pool(processes, context, *preparation):
        started = stack.enter_context(ProcessPoolExecutor(processes, context, *preparation))
        return mock.Mock(submit=started.submit)  # which no server can shut down

    return mock.patch.object(worker_pool, "ProcessPoolExecutor", pool)

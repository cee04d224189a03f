"""The metrics of all the servers on one port, whichever of them a scrape reaches."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, closing
from typing import Final

from prometheus_client import Metric, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

ANSWER_SECONDS: Final = 3.0


def private_sockets(count: int) -> list[socket.socket]:
    """Listening sockets under names that Linux chooses. They leave no file behind."""
    sockets = [socket.socket(socket.AF_UNIX) for _ in range(count)]
    for each in sockets:
        each.bind("")
        each.listen()
    return sockets


class PooledMetrics:
    """Each server answers the others on its own of the `private_sockets`, which all inherit."""

    def __init__(self, sockets: Sequence[socket.socket], number: int) -> None:
        self._addresses = [each.getsockname() for each in sockets]
        self._own = sockets[number - 1]

    @asynccontextmanager
    async def answering(self, measure: Callable[[], Awaitable[bytes]]) -> AsyncIterator[None]:
        async def answer(_: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with closing(writer):
                writer.write(await measure())

        with closing(await asyncio.start_unix_server(answer, sock=self._own)):
            yield

    async def gather(self) -> bytes:
        """Everyone's metrics, with the label `worker`. One that does not answer is left out."""
        texts = await asyncio.gather(*map(_ask, self._addresses))
        return await asyncio.to_thread(generate_latest, _Labelled(texts))


class _Labelled(Collector):
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def collect(self) -> Iterable[Metric]:
        families: dict[str, Metric] = {}
        for number, text in enumerate(self._texts, start=1):
            for family in text_string_to_metric_families(text):
                for sample in family.samples:
                    sample.labels["worker"] = str(number)
                if (first := families.setdefault(family.name, family)) is not family:
                    first.samples += family.samples
        return families.values()


async def _ask(address: bytes) -> str:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            with socket.socket(socket.AF_UNIX) as asking:
                asking.setblocking(False)
                asking.connect(address)  # at once, or not at all
                reader, writer = await asyncio.open_unix_connection(sock=asking)
                with closing(writer):
                    return (await reader.read()).decode()
    except OSError:  # which a timeout is too
        return ""

"""The worker that sends what waits in the outbox, to webhooks and to push services."""

import asyncio
import random
import time
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Final

from api.services import Services
from ciub.workers.push_alerts import alert_for
from infra.errors import StorageUnavailable
from infra.telemetry import metrics
from infra.webhooks.deliveries import GONE, RETRY_SECONDS, Attempt, Delivery
from infra.webhooks.outbox import HINT, LEASE, Lease, Returned
from infra.webhooks.poster import ANSWER_SECONDS, HostIsBusy, Post, Poster, signed
from infra.webhooks.web_push import BrowserKeys, push_message

AT_A_TIME: Final = 2000
FAILING_AT_A_TIME: Final = 1000  # so that dead receivers leave room for the others
# A lease's last request begins by then.
SENDING_SECONDS: Final = (LEASE.seconds - ANSWER_SECONDS) / 2
STRIKES: Final = 10  # failures in a row, after which even a receiver that answers is left to rest
REST_SECONDS: Final = RETRY_SECONDS[:2]  # after the first failure, and after any later one
STOPPING_SECONDS: Final = 1.0


class WebhookSender:
    """Sends deliveries, with a task for each webhook, so that no receiver waits for another."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._outbox = services.webhooks.outbox
        self._poster: Poster | None = None  # made at the first delivery
        self._sending: set[asyncio.Task[None]] = set()
        self._returned: list[Returned] = []

    async def exchange(self) -> None:
        """Ends the finished leases, and starts sending to the webhooks that are due."""
        returned, busy = self._returned.copy(), len(self._sending)
        leases = await self._outbox.exchange(returned, AT_A_TIME - busy, FAILING_AT_A_TIME - busy)
        del self._returned[: len(returned)]
        for lease in leases:
            self._sending.add(task := asyncio.create_task(self._serve(lease)))
            task.add_done_callback(self._sending.remove)

    async def _serve(self, lease: Lease) -> None:
        """Sends a webhook's deliveries one after another, until one fails or the time is up."""
        attempted: list[Delivery] = []
        failures, rest, began = lease.failures, 0.0, time.monotonic()
        try:
            for delivery in lease.deliveries:
                attempt = await self._attempt(lease, delivery)
                attempted.append(delivery.after(attempt, self._services.now()))
                failures = failures + 1 if attempt.problem else 0
                rest = _rest_after(attempt, failures)
                if failures or time.monotonic() > began + SENDING_SECONDS:
                    break
        except HostIsBusy as busy:
            rest = busy.seconds + random.random()  # those who wait for one host take turns
        finally:
            busy_until = self._services.now() + timedelta(seconds=rest)
            self._returned.append(
                Returned(lease._replace(failures=failures, deliveries=attempted), busy_until)
            )
            self._services.cluster.publisher.publish(HINT)

    async def _attempt(self, lease: Lease, delivery: Delivery) -> Attempt:
        if lease.push_key:
            return await self._push(lease.url, BrowserKeys(lease.push_key, lease.secret), delivery)
        attempt = await self._post(lease.url, signed(delivery, lease.secret))
        now = self._services.now()
        metrics.WEBHOOK_ATTEMPTS.labels("failed" if attempt.problem else "delivered").inc()
        if not (attempt.problem or delivery.attempts):
            metrics.WEBHOOK_DELAY_SECONDS.observe((now - delivery.created_at).total_seconds())
        return attempt

    async def _push(self, endpoint: str, browser: BrowserKeys, delivery: Delivery) -> Attempt:
        services = self._services
        try:
            if (alert := await alert_for(services, delivery)) is None:
                metrics.PUSH_ALERTS.labels("skipped").inc()
                return Attempt(None, None)
            key = await services.push.key()
        except StorageUnavailable:
            return Attempt(None, "the match could not be read")
        message = push_message(alert, endpoint, browser, key, services.public_url)
        attempt = await self._post(endpoint, message)
        metrics.PUSH_ALERTS.labels("failed" if attempt.problem else "delivered").inc()
        has_expired = attempt.status_code == HTTPStatus.NOT_FOUND  # by RFC 8030
        return attempt._replace(status_code=GONE) if has_expired else attempt

    async def _post(self, url: str, post: Post) -> Attempt:
        self._poster = self._poster or Poster(
            self._services.limits.webhook_allowed_networks,
            self._services.rates.take_webhook_request,
        )
        return await self._poster.send(url, post)

    async def stop(self) -> None:
        """Ends all leases, so that another worker can go on at once."""
        for task in self._sending:
            task.cancel()
        await asyncio.gather(*self._sending, return_exceptions=True)
        if self._poster:
            await self._poster.close()
        if self._returned:
            with suppress(StorageUnavailable, TimeoutError):
                async with asyncio.timeout(STOPPING_SECONDS):
                    await self._outbox.exchange(self._returned, 0, 0)


def _rest_after(attempt: Attempt, failures: int) -> float:
    """The seconds for which the whole webhook gets nothing."""
    is_strained = attempt.status_code in (None, HTTPStatus.TOO_MANY_REQUESTS) or failures >= STRIKES
    return max(REST_SECONDS[failures > 1] if is_strained else 0, attempt.retry_after)

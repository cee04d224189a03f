"""The probes of a load balancer or of Kubernetes."""

from sqlalchemy import select
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from api.services import Services
from infra.errors import StorageUnavailable


async def alive(request: Request) -> Response:
    return PlainTextResponse("ok\n")


async def ready(request: Request) -> Response:
    services: Services = request.app.state.services
    try:
        await services.store.database.read(lambda db: db.execute(select(1)))
    except StorageUnavailable:
        return PlainTextResponse("the database is unavailable\n", 503)
    return PlainTextResponse("ok\n")


ROUTES = [Route("/healthz", alive), Route("/readyz", ready)]

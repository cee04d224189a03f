"""Serving the web page in api/web."""

from starlette.routing import BaseRoute

ROUTES: list[BaseRoute] = []

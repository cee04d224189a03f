"""OpenTelemetry spans for operations and resolvers. It needs the extra `opentelemetry`."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial

from graphql import Lexer, Source, TokenKind
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from strawberry.extensions.tracing import OpenTelemetryExtension

from api.schema import Extension


@contextmanager
def tracing() -> Iterator[Extension]:
    """An extension whose spans go where the OTEL_* variables say, until the block ends."""
    resource = Resource.create({"service.name": "ciub"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    try:
        yield partial(_DiscreetExtension, tracer_provider=provider, arg_filter=lambda *_: {})
    finally:
        provider.shutdown()


class _DiscreetExtension(OpenTelemetryExtension):
    """strawberry's extension, without the document's strings, which may be passwords."""

    def on_operation(self) -> Generator[None, None, None]:
        context, steps = self.execution_context, super().on_operation()
        query, context.query = context.query, _without_strings(context.query or "")
        next(steps)
        context.query = query
        try:
            yield
        finally:
            next(steps, None)  # ends the span, also of a subscription that its client has left


def _without_strings(query: str) -> str:
    """The document on one line, with every string empty and no comments."""
    lexer, words = Lexer(Source(query)), []
    while (token := lexer.advance()).kind is not TokenKind.EOF:
        is_string = token.kind in (TokenKind.STRING, TokenKind.BLOCK_STRING)
        words.append('""' if is_string else query[token.start : token.end])
    return " ".join(words).replace("$ ", "$").replace("@ ", "@")

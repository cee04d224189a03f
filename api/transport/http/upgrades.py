"""Answering over HTTP/1.1 a request that offers another protocol, as Java's client offers h2c."""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class HttpDecliningUpgrades(HttpToolsProtocol):
    """uvicorn's HTTP protocol, which here ignores every `Upgrade` but that to a WebSocket.

    The parser takes all that follows such a head for the new protocol, the body included.
    So the head is parsed again, without the offer.
    """

    _is_declining = False

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self._parse(memoryview(data))
        except httptools.HttpParserError:
            message = "Invalid HTTP request received."
            self.logger.warning(message)
            self.send_400_response(message)
        except httptools.HttpParserUpgrade:
            if self._should_upgrade():
                self.handle_websocket_upgrade()

    def on_headers_complete(self) -> None:
        self._is_declining = (
            self.parser.should_upgrade()
            and any(name == b"upgrade" for name, _ in self.headers)  # CONNECT needs none
            and not self._should_upgrade()
        )
        if not self._is_declining:
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._is_declining:
            super().on_message_complete()

    def _parse(self, data: memoryview) -> None:
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as upgrade:
                if not self._is_declining:
                    raise
                data = data[upgrade.args[0] :]
            self._parse_head_again()

    def _parse_head_again(self) -> None:
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (method, self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        # After `Connection: close`, the old parser would read no more.
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
        self.parser.feed_data(b"\r\n".join(lines) + b"\r\n\r\n")

"""Forwards each YOUR_TURN to a chat service.

WEBHOOK_SECRET=whsec_… CHAT_URL=https://… python examples/turn_alerts.py [PORT]

CHAT_URL is an incoming webhook of Discord, Slack or Mattermost. docs/webhooks.md has the steps.
"""

import os
import sys
from collections import deque
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

webhook, chat_url = Webhook(os.environ["WEBHOOK_SECRET"]), os.environ["CHAT_URL"]
forwarded = deque(maxlen=1000)  # a delivery can come twice


class Receiver(BaseHTTPRequestHandler):
    timeout = 5

    def do_POST(self):
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), 10_000))
        self.send_response(self.take(body))
        self.end_headers()

    def take(self, body):
        try:
            news = webhook.verify(body, dict(self.headers))
        except WebhookVerificationError:
            return 401
        if news["type"] == "YOUR_TURN" and self.headers["webhook-id"] not in forwarded:
            text = f"Your turn in ciúb: {news['data'].get('url', news['data']['matchId'])}"
            if not httpx.post(chat_url, json={"content": text, "text": text}).is_success:
                return 502  # so that the server tries again
            forwarded.append(self.headers["webhook-id"])
        return 204


HTTPServer(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 8001), Receiver).serve_forever()

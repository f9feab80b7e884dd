"""A chat server on this machine, which answers as a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **more):
    message = {"role": "assistant", "content": content, **more}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


class MockChat(ThreadingHTTPServer):
    """`reply` gets the last message and gives a text, a body, or (status, body, headers).

    `show` is the reply at Ollama's /api/show. `refuse` gets each whole request, and may give a
    reply in place of `reply`'s.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.settings = {"llm": "mock", "llm_url": self.url}
        self.flags = ["--llm", "mock", "--llm-url", self.url]
        self.reply = lambda passage: passage
        self.show, self.refuse = (404, {}, {}), lambda request: None
        self.requests, self.headers, self.shown = [], [], []
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def reply_in_turn(self, *replies):
        waiting = list(replies)
        self.reply = lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]

    @property
    def passages(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def handle_error(self, request, client_address):
        """A client that timed out has left."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self.server.shown.append(request)
            reply = self.server.show
        elif self.path == "/v1/chat/completions":
            self.server.requests.append(request)
            self.server.headers.append(self.headers)
            passage = request["messages"][-1]["content"]
            reply = self.server.refuse(request) or self.server.reply(passage)
        else:
            reply = (404, {}, {})
        reply = completion(reply) if isinstance(reply, str) else reply
        status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

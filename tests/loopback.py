"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


class Upstream:
    """Answers each chat completion with the next item of its script.

    An item is the reply's text, a message (a dict), a list of those (several choices), a
    ``(status, body)`` pair, or a function from the request to any of these.
    """

    def __init__(self):
        self.script = []
        self.requests = []
        self.headers = []
        self.embed = lambda text: [float(len(text)), 1.0]
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.upstream = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def will_say(self, *items):
        self.script.extend(items)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def tool_call(name, call_id="call_1", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"id": call_id, "type": "function", "function": function}]}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.upstream.headers.append(self.headers)
        model = {"id": "scripted", "object": "model", "created": 0, "owned_by": "tests"}
        self._send(200, {"object": "list", "data": [model]})

    def do_POST(self):
        upstream = self.server.upstream
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        upstream.requests.append(request)
        upstream.headers.append(self.headers)
        if self.path.endswith("/embeddings"):
            vectors = enumerate(map(upstream.embed, request["input"]))
            rows = [{"object": "embedding", "index": n, "embedding": v} for n, v in vectors]
            return self._send(200, {"object": "list", "data": rows, "model": request["model"]})
        item = upstream.script.pop(0) if upstream.script else (400, {"error": "script ran out"})
        if callable(item):
            item = item(request)
        if isinstance(item, tuple):
            return self._send(*item)
        messages = [
            {"role": "assistant", "content": None, **({"content": m} if isinstance(m, str) else m)}
            for m in (item if isinstance(item, list) else [item])
        ]
        head = {"id": "chatcmpl-1", "created": 0, "model": request.get("model", "scripted")}
        if request.get("stream"):
            return self._stream(head, messages, request.get("stream_options") or {})
        choices = [
            {"index": n, "message": m, "finish_reason": _finish(m)} for n, m in enumerate(messages)
        ]
        body = {**head, "object": "chat.completion", "choices": choices, "usage": USAGE}
        return self._send(200, body)

    def _stream(self, head, messages, options):
        chunks = [
            {
                "choices": [
                    {"index": n, "delta": delta, "finish_reason": None if delta else _finish(m)}
                ]
            }
            for n, m in enumerate(messages)
            for delta in _deltas(m)
        ]
        if options.get("include_usage"):
            chunks.append({"choices": [], "usage": USAGE})
        events = [json.dumps({**head, "object": "chat.completion.chunk", **c}) for c in chunks]
        body = "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])
        self._send(200, body, "text/event-stream")

    def _send(self, status, body, kind="application/json"):
        payload = (body if isinstance(body, str) else json.dumps(body)).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # The client gave up, as a test of time-outs wants.

    def log_message(self, *_):
        pass


def _finish(message):
    return "tool_calls" if message.get("tool_calls") else "stop"


def _deltas(message):
    yield {key: value for key, value in message.items() if key not in ("content", "tool_calls")}
    text = message["content"] or ""
    for start in range(0, len(text), 6):
        yield {"content": text[start : start + 6]}
    for index, call in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [{"index": index, **call}]}
    yield {}

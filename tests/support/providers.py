"""The wire formats of the Chat Completions, Messages and generateContent APIs."""

import json
from dataclasses import dataclass, field

from starlette.responses import JSONResponse, Response

from tests.support.loopback import until_abandoned


class OpenAI:
    model, base = "openai:llama-local", "/v1"
    path = "/v1/chat/completions"

    def read(self, body, headers):
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        system, user = (it["content"] for it in body["messages"])
        return Seen(system, user, body["max_tokens"], schema, headers["authorization"].split()[1])

    def reply(self, text, end):
        reason = {"whole": "stop", "cut": "length", "blocked": "content_filter"}[end]
        message = {"role": "assistant", "content": text or None}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1_790_000_000,
            "model": "llama-local",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": 900, "completion_tokens": 200, "total_tokens": 1100},
        }

    def error(self, status, delay):
        code = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}
        kind = "server_error" if status >= 500 else "invalid_request_error"
        error = {"message": "No: test-key", "type": kind, "param": None, "code": code.get(status)}
        return JSONResponse({"error": error}, status, {"retry-after": str(delay)} if delay else {})


class Anthropic:
    model, base = "anthropic:claude-haiku-4-5", ""
    path = "/v1/messages"

    def read(self, body, headers):
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        system = body["system"] if isinstance(body["system"], str) else body["system"][0]["text"]
        user = body["messages"][0]["content"][0]["text"]
        return Seen(system, user, body["max_tokens"], schema, headers["authorization"].split()[1])

    def reply(self, text, end):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "claude-haiku-4-5",
            "content": [{"type": "text", "text": text}] if text else [],
            "stop_reason": {"whole": "end_turn", "cut": "max_tokens", "blocked": "refusal"}[end],
            "stop_sequence": None,
            "usage": {"input_tokens": 900, "output_tokens": 200},
        }

    def error(self, status, delay):
        kinds = {401: "authentication", 404: "not_found", 429: "rate_limit", 400: "invalid_request"}
        error = {"type": f"{kinds.get(status, 'api')}_error", "message": "No: test-key"}
        headers = {"retry-after": str(delay)} if delay else {}
        return JSONResponse({"type": "error", "error": error}, status, headers)


class Google:
    model, base = "google:gemini-flash-latest", ""
    path = "/v1beta/models/gemini-flash-latest:generateContent"

    def read(self, body, headers):
        config = body["generationConfig"]
        assert config["thinkingConfig"], "Thinking would use up the budget."
        system, user = (
            it["parts"][0]["text"] for it in (body["systemInstruction"], body["contents"][0])
        )
        limit, schema = config["maxOutputTokens"], config.get("responseJsonSchema")
        return Seen(system, user, limit, schema, headers["x-goog-api-key"])

    def reply(self, text, end):
        usage = {"promptTokenCount": 900, "candidatesTokenCount": 200, "totalTokenCount": 1100}
        if end == "blocked":
            return {"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": usage}
        content = {"role": "model"} | ({"parts": [{"text": text}]} if text else {})
        candidate = {"content": content, "finishReason": "MAX_TOKENS" if end == "cut" else "STOP"}
        return {"candidates": [candidate], "usageMetadata": usage, "responseId": "1"}

    def error(self, status, delay):
        """A bad key is a 400 with a reason, and the delay is in the body."""
        details = []
        if status == 401:
            kind = "type.googleapis.com/google.rpc.ErrorInfo"
            status, details = 400, [{"@type": kind, "reason": "API_KEY_INVALID"}]
        if delay:
            kind = "type.googleapis.com/google.rpc.RetryInfo"
            details = [{"@type": kind, "retryDelay": f"{delay}s"}]
        names = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
        error = {"code": status, "message": "No: test-key", "status": names.get(status, "INTERNAL")}
        return JSONResponse({"error": error | {"details": details}}, status)


WIRES = {"openai": OpenAI(), "anthropic": Anthropic(), "google": Google()}


@dataclass
class Seen:
    instructions: str
    message: str
    max_tokens: int
    schema: dict | None
    key: str

    @property
    def data(self):
        return json.loads(self.message)

    def finding(self, words):
        """The ID of the finding that holds these words."""
        return next(it["id"] for it in self.data["findings"] if words in it["finding"])


@dataclass
class Says:
    """`content` is text, JSON, or a function from the request to either."""

    content: object
    end: str = "whole"

    async def respond(self, wire, seen, _):
        said = self.content(seen) if callable(self.content) else self.content
        return JSONResponse(
            wire.reply(said if isinstance(said, str) else json.dumps(said), self.end)
        )


@dataclass
class Fails:
    status: int
    delay: float | None = None

    async def respond(self, wire, *_):
        return wire.error(self.status, self.delay)


@dataclass
class Garbles:
    body: str
    media_type: str = "application/json"

    async def respond(self, *_):
        return Response(self.body, media_type=self.media_type)


class Hangs:
    async def respond(self, _, __, request):
        await until_abandoned(request)
        return Response()


@dataclass
class Provider:
    wire: object = None
    script: list = field(default_factory=list)
    """One for each request. The last is repeated."""
    seen: list[Seen] = field(default_factory=list)

    async def handle(self, request):
        assert request.url.path == self.wire.path
        self.seen.append(self.wire.read(await request.json(), request.headers))
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return await step.respond(self.wire, self.seen[-1], request)

"""One server is used, misused and stopped. Then we read all that it logged and exported."""

import asyncio
import json
import subprocess
import sys
from dataclasses import dataclass, field

import httpx
import pytest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from starlette.responses import Response

from sie.errors import BadInputError
from sie.observability import telemetry
from sie.storage import schema
from tests.support.client import COMMENT, Client
from tests.support.loopback import answering
from tests.support.process import Installation, free_port
from tests.support.server import eventually

PRIVATE = "Zanzibar"
TRACE_ID = "0af7651916cd43dd8448eb211c80319c"
REFUSE_COMMENTS = "ALTER TABLE comments ADD CHECK (false)"


@dataclass
class Told:
    logs: str = ""
    secrets: list[str] = field(default_factory=list)
    exports: dict[str, list[bytes]] = field(default_factory=dict)

    async def collect(self, request):
        self.exports.setdefault(request.url.path, []).append(await request.body())
        return Response()


async def use_and_misuse(admin):
    await admin.upload(f"{PRIVATE}.md", f"Our plant in {PRIVATE} failed its audit in 2025.")
    await admin.try_upload(f"{PRIVATE}.pdf", PRIVATE)
    decision = await admin.open_decision(f"Should we leave {PRIVATE}?")
    await admin.answer(decision.questions[0], f"{PRIVATE} is too far")
    # PostgreSQL's complaint quotes the row.
    aliased = COMMENT.replace("addComment", f"{PRIVATE}: addComment")
    assert await admin.outcome(aliased, id=decision.id, text=PRIVATE) == "INTERNAL_SERVER_ERROR"
    await admin.send(f"{{ {PRIVATE} }}")
    traced = {"traceparent": f"00-{TRACE_ID}-b7ad6b7169203331-01", "baggage": f"a={PRIVATE}"}
    await admin.post("/graphql", traced, json={"query": f"query {PRIVATE} {{ me {{ id }} }}"})
    await Client(admin.http, PRIVATE).send("{ me { id } }")
    await admin.http.get(f"/{PRIVATE}", params={"code": PRIVATE})
    await admin.http.request(PRIVATE, "/")


@pytest.fixture(scope="module")
async def told(tmp_path_factory):
    told, port = Told(), free_port()
    async with answering(told.collect) as collector:
        settings = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": collector,
            "SIE_LOG_LEVEL": "info",
            "SIE_BANNER": "false",
        }
        installation = Installation(tmp_path_factory.mktemp("observed"), settings)
        with installation.starting("--port", str(port)) as server:
            await eventually(lambda: server.has_said("worker_started"), 600)
            token = installation.new_tenant(PRIVATE)["token"]
            async with (
                schema.as_owner(installation.run("db", "url").stdout.strip()) as owner,
                httpx.AsyncClient(
                    base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False
                ) as http,
            ):
                await owner.execute(REFUSE_COMMENTS)
                await use_and_misuse(Client(http, token))
                await eventually(
                    lambda: owner.fetchval("SELECT EXISTS (TABLE problem_state_vectors)")
                )
                password = await owner.fetchval("SELECT password FROM server_login")
            await asyncio.to_thread(server.interrupt)
            told.logs = server.output
    local = json.loads((installation.data_dir / "local.json").read_text())
    told.secrets = [PRIVATE, token, password, local["token"]]
    return told


def test_every_log_line_is_json_from_us_and_from_uvicorn(told):
    lines = [json.loads(line) for line in told.logs.splitlines()]
    assert all({"event", "level", "timestamp"} <= it.keys() for it in lines)
    assert {"route": "/graphql", "status": 200}.items() <= next(
        it for it in reversed(lines) if it.get("method") == "POST"
    ).items()
    assert any(it.get("logger") == "uvicorn.error" for it in lines)
    (failure,) = (it for it in lines if it["event"] == "unexpected_error")
    assert (failure["fault"], failure["where"]) == ("CheckViolationError", ["addComment"])
    assert lines[-1]["event"] == "worker_stopped"


def test_no_secret_and_no_users_text_leaves_in_logs_or_telemetry(told):
    exported = b"".join(body for bodies in told.exports.values() for body in bodies)
    assert b"http.route" in exported
    everything = (told.logs + exported.decode("latin-1")).lower()
    assert [it for it in told.secrets if it.lower() in everything] == []


def test_a_request_continues_its_callers_trace(told):
    spans = [
        span
        for body in told.exports["/v1/traces"]
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    ]
    operation, request = (it for it in spans if it.trace_id.hex() == TRACE_ID)
    assert (request.name, operation.parent_span_id) == ("http.server.request", request.span_id)
    assert {it.key: it.value.string_value for it in operation.attributes} == {
        "graphql.operation.type": "query",
        "graphql.field.name": "me",
    }
    failures = {it.name for it in spans if it.status.code == it.status.STATUS_CODE_ERROR}
    assert failures == {"sie.graphql.operation", "sie.document.read"}


def test_durations_are_exported_as_metrics(told):
    (resource,) = ExportMetricsServiceRequest.FromString(
        told.exports["/v1/metrics"][-1]
    ).resource_metrics
    assert {metric.name for scope in resource.scope_metrics for metric in scope.metrics} == {
        "http.server.request.duration",
        "sie.graphql.operation.duration",
        "sie.document.read.duration",
        "sie.document.index.duration",
        "sie.job.duration",
    }


def run_python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env={})


def test_a_librarys_values_and_exceptions_are_left_out_and_stdout_stays_clean():
    done = run_python(f"""
import logging, structlog
from sie.observability import logs
logs.configure("info")
structlog.get_logger().warning("ours")
logging.getLogger("some.library").warning("Cannot read {PRIVATE}")
logging.getLogger("httpx").info("GET /{PRIVATE}")
logging.getLogger("uvicorn.error").error("Bad %s", "{PRIVATE}", exc_info=KeyError("{PRIVATE}"))""")
    ours, library, uvicorn = map(json.loads, done.stderr.splitlines())
    assert (ours["event"], library["logger"]) == ("ours", "some.library")
    assert (uvicorn["message"], uvicorn["fault"]) == ("Bad %s", "KeyError")
    assert (done.stdout, PRIVATE in done.stderr) == ("", False)


def test_without_an_exporter_nothing_is_set_up():
    done = run_python("""
import sys, sie.app
with sie.app.telemetry.exporting():
    print("sie.observability.otlp" in sys.modules, sie.app.observing.EXTENSIONS)""")
    assert done.stdout == "False ()\n", done.stderr


def test_the_standard_variables_choose_the_signals(monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:4318")
    monkeypatch.setenv("OTEL_METRICS_EXPORTER", "none")
    assert telemetry.wanted_signals() == ["TRACES"]
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    with pytest.raises(BadInputError, match="http/protobuf"):
        telemetry.wanted_signals()
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    assert telemetry.wanted_signals() == []

"""Whatever is sent, the answer is a clear, coded error."""

import json

import pytest
from graphql import get_introspection_query
from structlog.testing import capture_logs

from sie.api import limits, parsing
from sie.services import preparation, tenants
from sie.services.decisions import DecisionService
from tests.support.client import CAPTURE, CREATE_USER, GENERATE, RELABEL, Error, answer_to
from tests.support.samples import MEMO

BAD, LIMIT = "BAD_USER_INPUT", "LIMIT_EXCEEDED"
JSON = {"Content-Type": "application/json"}
ME = "{ me { id } }"


def body(query=ME, **more):
    return json.dumps({"query": query, **more}).encode()


def decision(**context):
    return body(GENERATE, variables={"input": {"title": "Move?", **context}})


def nested(depth):
    return decision(options="@").replace(b'"@"', b"[" * depth + b"]" * depth)


CHAIN = "".join(f"fragment f{n} on Query {{ ...f{n + 1} }}" for n in range(550))
REQUESTS = {
    "empty": (b"", BAD, "not valid JSON"),
    "null": (b"null", BAD, "JSON object"),
    "batch": (b"[{}]", BAD, "JSON object"),
    "bad UTF-8": (b'{"query": "\xff"}', BAD, "not valid JSON"),
    "no query": (b"{}", BAD, "query"),
    "query is a number": (body(5), BAD, "must be a string"),
    "variables is a list": (body(variables=[1]), BAD, "must be an object"),
    "operationName is a list": (body(operationName=["a"]), BAD, "operationName"),
    "operationName is zero": (body(operationName=0), BAD, "operationName"),
    "unknown operation": (body(operationName="Other"), BAD, "Other"),
    "fragment alone": (body("fragment a on Query { me { id } }"), BAD, "operation"),
    "fragment cycle": (body("{ ...a } fragment a on Query { ...a }"), BAD, "within itself"),
    "syntax": (body("{ me"), BAD, "Syntax"),
    "subscription": (body("subscription { notificationAdded { id } }"), BAD, "subscription"),
    "null for a default": (
        body("query ($n: Int = 1) { decisions(first: $n) { __typename } }", variables={"n": None}),
        BAD,
        "first",
    ),
    "malformed ID": (body('{ decision(decisionId: "7") { id } }'), BAD, "not an ID"),
    "malformed cursor": (body('{ decisions(after: "é") { __typename } }'), BAD, "cursor"),
    "negative page": (body("{ decisions(first: -1) { __typename } }"), BAD, "negative"),
    "NUL": (decision(title="a\0b"), BAD, "U+0000"),
    "lone surrogate": (decision(title="a\ud800"), BAD, "not valid JSON"),
    "lone surrogate in a literal": (body(r'{ decision(decisionId: "\ud800") { id } }'), BAD, "Uni"),
    "blank title": (decision(title=" "), BAD, "blank"),
    "no title": (decision(title=None), BAD, "Give a title"),
    "first day": (decision(asOf="0001-01-01"), BAD, "asOf"),
    "last day": (decision(asOf="9999-12-31"), BAD, "asOf"),
    "no such day": (decision(asOf="2026-02-30"), BAD, "asOf"),
    "nested variables": (nested(900), BAD, "options"),
    "bottomless variables": (nested(100_000), BAD, "not valid JSON"),
    "huge wrong value": (decision(asOf="9" * 500_000), BAD, "asOf"),
    "body": (body(" " * limits.MAX_BODY_BYTES), LIMIT, "1 MB"),
    "page": (body("{ decisions(first: 101) { __typename } }"), LIMIT, "100"),
    "title": (decision(title="a" * 501), LIMIT, "500"),
    "description": (decision(description="a" * 20_001), LIMIT, "20,000"),
    "options": (decision(options=list("abcdefghijklm")), LIMIT, "12"),
    "values": (decision(options=[""] * 200_000), LIMIT, "10,000 values"),
    "tokens": (body("{" + "me " * 6000 + "}"), LIMIT, "5000 tokens"),
    "aliases": (body("{" + "".join(f"a{n}: me {{id}}" for n in range(51)) + "}"), LIMIT, "aliases"),
    "fields": (body("{" + "me { id } " * 1200 + "}"), LIMIT, "600 fields"),
    "repeats": (body("{" + "me { id } " * 101 + "}"), LIMIT, "100 times"),
    "name": (body("{" + "a" * 500_000 + "}"), LIMIT, "100 characters"),
    "depth": (body("{" + "me {" * 14 + "id" + "}" * 15), LIMIT, "depth"),
    "bottomless query": (body("{" + "me {" * 1500 + "id" + "}" * 1501), LIMIT, "too deeply"),
    "fragment chain": (body("{...f0}" + CHAIN + "fragment f550 on Query {me{id}}"), LIMIT, "deep"),
}


@pytest.mark.parametrize(("content", "code", "words"), REQUESTS.values(), ids=REQUESTS)
async def test_a_bad_request_gets_a_short_coded_error(admin, content, code, words):
    response = await admin.post("/graphql", JSON, content=content)
    error = Error.of(response)
    assert (response.status_code < 500, error.code) == (True, code), error
    assert words in error.message
    assert len(error.message) < 1100
    assert (await admin.post("/graphql", JSON, content=content)).text == response.text


async def test_nul_is_refused_in_every_text_argument(admin):
    question = (await admin.open_decision()).questions[0]
    memo = await admin.upload("memo.md", MEMO)
    nul, user = "a\0", {"email": "a@example.com", "name": "A", "role": "PLANNER"}
    texts = ("description", "decisionType", "scope", "externalRef")
    attempts = [
        *((GENERATE, {"input": {"title": "Move?", name: nul}}) for name in texts),
        (GENERATE, {"input": {"title": "Move?", "options": [nul]}}),
        (CAPTURE, {"input": answer_to(question, nul, needsMoreData=True)}),
        (CAPTURE, {"input": answer_to(question, idempotencyKey=nul)}),
        *((CREATE_USER, {"input": user | it}) for it in ({"email": nul}, {"name": nul})),
        (CREATE_USER, {"input": user | {"domains": [nul]}}),
        *(
            (RELABEL, {"id": memo["id"], "input": {name: nul}})
            for name in ("title", "documentType", "severity", "domain")
        ),
        *(
            (f"{kind} ($t: String!) {{ {field} {{ __typename }} }}", {"t": nul})
            for kind, field in (
                ("query", "decisions(search: $t)"),
                ("query", "documents(search: $t)"),
                ("query", "assessQuestion(text: $t)"),
                ("query", "analyzeGaps(text: $t)"),
                ("query", "defaultQuestions(decisionType: $t)"),
                ("mutation", "createToken(name: $t)"),
                ("mutation", "setDefaultQuestions(decisionType: $t, questions: [])"),
            )
        ),
    ]
    for query, variables in attempts:
        error = await admin.error(query, **variables)
        assert (error.code, "U+0000" in error.message) == (BAD, True), (query, variables)


@pytest.mark.parametrize(
    "context",
    [
        {"title": "?"},
        {"title": "🙂" * 500, "externalRef": "🙂" * 500, "decisionType": "???"},
        {"title": "{option} %s \\ $1", "options": ["{", "}", "{0}"]},
        {"title": "Spend $" + "9" * 400, "description": "By 31 December 9999, or 1e999%."},
        {"title": "Coating", "asOf": "1000-01-01"},
        {"title": "Coating", "asOf": "2999-12-31"},
        {"title": "Coating", "description": "word and " * 2200},
    ],
    ids=range(7),
)
async def test_odd_but_valid_wording_still_gets_five_questions(demo, context):
    opened = await demo.admin.open_decision(**context)
    assert len(opened.questions) == 5
    query = "query ($id: ID!) { decision(decisionId: $id) { title complexity { reasons } } }"
    assert (await demo.admin.query(query, id=opened.id))["title"] == context["title"]


async def test_a_body_of_undeclared_length_is_limited_too(admin):
    async def chunks():
        for _ in range(17):
            yield b" " * 65536

    assert Error.of(await admin.post("/graphql", JSON, content=chunks())).code == LIMIT


async def test_the_limits_leave_room_for_introspection(admin):
    assert (await admin.query(get_introspection_query()))["queryType"]["name"] == "Query"


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/nowhere", 404, "NOT_FOUND"),
        ("PUT", "/graphql", 405, BAD),
        ("PUT", "/documents", 405, BAD),
        ("GET", "/auth/link", 405, BAD),
        ("GET", "/assets/missing.js", 404, "NOT_FOUND"),
        ("POST", "/graphql", 400, BAD),
        ("GET", "/graphql?query=mutation{__typename}", 405, BAD),
        ("GET", "/graphql?query={__typename}&variables=[", 400, BAD),
        ("POST", "/documents", 401, "UNAUTHENTICATED"),
    ],
)
async def test_every_route_refuses_in_one_shape(server, method, path, status, code):
    response = await server.http.request(method, path)
    assert (response.status_code, Error.of(response).code) == (status, code)


async def test_health_needs_no_token(server):
    assert (await server.http.get("/healthz")).json() == {"status": "ok"}
    assert set((await server.http.get("/readyz")).json().values()) == {"ok"}


@pytest.mark.parametrize(
    ("owner", "name"),
    [(DecisionService, "page"), (tenants, "authenticate"), (parsing, "_checked")],
)
async def test_an_unexpected_error_is_masked_and_logged_without_its_text(
    admin, monkeypatch, owner, name
):
    monkeypatch.setattr(owner, name, lambda *_, **__: {}["".join(("con", "fidential"))])
    with capture_logs() as logs:
        response = await admin.send("{ decisions { __typename } }")
    assert Error.of(response).code == "INTERNAL_SERVER_ERROR"
    assert [it["fault"] for it in logs if it["event"] == "unexpected_error"] == ["KeyError"]
    assert "confidential" not in response.text + str(logs)


async def test_an_unexpected_error_in_one_file_is_masked_and_spares_the_rest(admin, monkeypatch):
    read = preparation.read

    async def faulty(content, path):
        return await read(content, {"memo.md": path}[path])

    monkeypatch.setattr(preparation, "read", faulty)
    files = [("file", ("odd.md", b"Odd")), ("file", ("memo.md", MEMO.encode()))]
    odd, memo = (await admin.post("/documents", files=files)).json()["documents"]
    assert (odd["code"], memo["status"]) == ("INTERNAL_SERVER_ERROR", "added")

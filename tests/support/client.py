"""One user's view of the API."""

from dataclasses import dataclass
from typing import NamedTuple

import httpx

QUESTION = """
    id decisionId questionText premise ask category requiredResponse generatedBy prerequisiteIds
    userResponse needsMoreData impactRating contextSnippets { source text metadata }
    judgments { userResponse user { id } }"""
GENERATE = f"""mutation ($input: DecisionContextInput!) {{
    generateSocraticQuestions(input: $input) {{ {QUESTION} }} }}"""
REGENERATE = f"mutation ($id: ID!) {{ regenerateSocraticQuestions(decisionId: $id) {{{QUESTION}}}}}"
QUESTIONS = f"query ($id: ID!) {{ socraticQuestions(decisionId: $id) {{ {QUESTION} }} }}"
CAPTURE = """mutation ($input: HumanJudgmentInput!) {
    captureHumanJudgment(input: $input) { auditTrailId } }"""
RATE = """mutation ($id: ID!, $rating: Int! = 4) {
    flagImpactfulQuestion(questionId: $id, impactRating: $rating) { question { impactRating } } }"""
STATE_VECTOR = """query ($id: ID!) { problemStateVector(decisionId: $id) {
    id strategicPriorities acknowledgedTradeoffs unresolvedUncertainties humanJustification } }"""
EVIDENCE = "query ($id: ID!) { evidence(decisionId: $id, first: 50) { source text metadata } }"
DOCUMENT = """query ($id: ID!, $version: Int) { document(documentId: $id) {
    key path title documentType date severity domain version withdrawnAt text(version: $version)
} }"""
RELABEL = """mutation ($id: ID!, $input: DocumentLabelsInput!) {
    updateDocument(documentId: $id, input: $input) { title documentType date severity domain } }"""
WITHDRAW = "mutation ($id: ID!) { withdrawDocument(documentId: $id) { withdrawnAt } }"
SET_DEFAULTS = """mutation ($type: String!, $questions: [DefaultQuestionInput!]!) {
    setDefaultQuestions(decisionType: $type, questions: $questions) { category ask isOwn } }"""
CREATE_USER = "mutation ($input: UserInput!) { createUser(input: $input) { userId token } }"


class Error(NamedTuple):
    code: str
    message: str

    @classmethod
    def of(cls, response):
        body = response.json()
        assert "errors" in body, body
        return cls(body["errors"][0]["extensions"]["code"], body["errors"][0]["message"])


@dataclass
class Decision:
    id: str
    questions: list[dict]

    def question(self, category):
        return next(it for it in self.questions if it["category"] == category)


@dataclass
class Client:
    http: httpx.AsyncClient
    token: str
    id: str | None = None

    async def post(self, path, headers=None, **request):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return await self.http.post(path, headers=headers, **request)

    async def send(self, query, /, **variables):
        return await self.post("/graphql", json={"query": query, "variables": variables})

    async def query(self, query, /, **variables):
        """The value of the operation's one field. Any error fails the test."""
        body = (await self.send(query, **variables)).json()
        assert "errors" not in body, body["errors"]
        (value,) = body["data"].values()
        return value

    async def error(self, query, /, **variables):
        return Error.of(await self.send(query, **variables))

    async def try_upload(self, name, content, **fields):
        content = content.encode() if isinstance(content, str) else content
        response = await self.post("/documents", data=fields, files={"file": (name, content)})
        (result,) = response.json()["documents"]
        return result

    async def upload(self, name, content, **fields):
        """The file's result, with its id, status and version. A refusal fails the test."""
        result = await self.try_upload(name, content, **fields)
        assert result["status"] != "refused", result
        return result

    async def open_decision(self, title="Should we change our coating supplier?", **more):
        questions = await self.query(GENERATE, input={"title": title, **more})
        return Decision(questions[0]["decisionId"], questions)

    async def questions(self, decision):
        return await self.query(QUESTIONS, id=decision.id)

    async def evidence(self, decision):
        return await self.query(EVIDENCE, id=decision.id)

    async def state_vector(self, decision):
        return await self.query(STATE_VECTOR, id=decision.id)

    async def answer(self, question, text="Twelve weeks", **more):
        """Returns the audit entry's ID."""
        result = await self.query(CAPTURE, input=answer_to(question, text, **more))
        return result["auditTrailId"]

    async def answer_all(self, decision):
        for question in decision.questions:
            await self.answer(question)


def answer_to(question, text="Twelve weeks", **more):
    return {"questionId": question["id"], "userResponse": text, **more}

"""A valid call of every operation. A new one must be added here, and is then held to every rule."""

from dataclasses import dataclass
from string import Template

from tests.support.client import Decision
from tests.support.samples import MEMO

QUERIES = {
    "me": "{ id email }",
    "tokens": '(userId: "$user") { id }',
    "document": '(documentId: "$document") { text }',
    "documents": "{ edges { node { id text } } }",
    "decision": '(decisionId: "$decision") { title }',
    "decisions": "{ edges { node { id title } } }",
    "evidence": '(decisionId: "$decision") { text }',
    "socraticQuestions": '(decisionId: "$decision") { ask }',
    "nextQuestion": '(decisionId: "$decision") { ask }',
    "questionDiagnostics": '(decisionId: "$decision") { ask }',
    "problemStateVector": '(decisionId: "$decision") { id }',
    "assessQuestion": '(text: "Who pays?") { acceptable }',
    "defaultQuestions": '(decisionType: "sop") { ask }',
    "analyzeGaps": '(decisionId: "$decision") { simple }',
}
# In an order in which they all succeed.
MUTATIONS = {
    "createUser": '(input: {email: "new@example.com", name: "New", role: VIEWER}) { userId }',
    "createToken": '(name: "Spare", userId: "$user") { tokenId }',
    "revokeToken": '(tokenId: "$token") { id }',
    "setDefaultQuestions": """(decisionType: "sop",
        questions: [{category: PERSPECTIVES, ask: "Who runs the night shift?"}]) { ask }""",
    "updateDocument": '(documentId: "$document", input: {severity: "low"}) { id }',
    "withdrawDocument": '(documentId: "$document") { id }',
    "generateSocraticQuestions": '(input: {decisionId: "$decision"}) { id }',
    "flagImpactfulQuestion": '(questionId: "$question", impactRating: 3) { success }',
    "captureHumanJudgment": '(input: {questionId: "$question", userResponse: "No"}) { success }',
    "regenerateSocraticQuestions": '(decisionId: "$unanswered") { id }',
}


@dataclass
class Estate:
    """One of everything that an operation can name."""

    ids: dict[str, str]
    decision: Decision

    @classmethod
    async def of(cls, tenant):
        admin = tenant.admin
        document = await admin.upload("memo.md", MEMO, key="feed", date="2024-04-01")
        decision = await admin.open_decision(externalRef="erp-1")
        spare = await admin.query('mutation { createToken(name: "Spare") { tokenId } }')
        ids = {"user": admin.id, "token": spare["tokenId"], "document": document["id"]}
        ids |= {"decision": decision.id, "question": decision.questions[0]["id"]}
        return cls(ids | {"unanswered": (await admin.open_decision()).id}, decision)

    def call(self, name):
        kind = "query" if name in QUERIES else "mutation"
        return f"{kind} {{ {name} {Template((QUERIES | MUTATIONS)[name]).substitute(self.ids)} }}"

    async def outcomes(self, user, names):
        """Each operation's error code, or None where it succeeds."""
        bodies = {name: (await user.send(self.call(name))).json() for name in names}
        return {
            name: body["errors"][0]["extensions"]["code"] if "errors" in body else None
            for name, body in bodies.items()
        }

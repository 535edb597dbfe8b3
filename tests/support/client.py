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

UPDATE_USER = """mutation ($id: ID!, $role: TenantRole, $domains: [String!], $active: Boolean) {
    updateUser(userId: $id, role: $role, domains: $domains, active: $active) { id } }"""
ROUTINE_MAY_SKIP = "mutation { updateTenant(routineMaySkipGate: true) { id } }"
SEAT = """mutation ($id: ID!, $user: ID!, $role: CollaboratorRole!) {
    addCollaborator(decisionId: $id, userId: $user, role: $role) { id } }"""
UNSEAT = """mutation ($id: ID!, $user: ID!) {
    removeCollaborator(decisionId: $id, userId: $user) { id } }"""
REPLACE = """mutation ($id: ID!, $user: ID!, $successor: ID!) {
    replaceCollaborator(decisionId: $id, userId: $user, successorId: $successor) { id } }"""
DELETE = "mutation ($id: ID!) { deleteHumanJudgment(questionId: $id) { success } }"
COMMENT = """mutation ($id: ID!, $text: String! = "Noted") {
    addComment(decisionId: $id, text: $text) { id } }"""
STANCE = """mutation ($id: ID!, $moment: StanceMoment!, $confidence: Int! = 60, $leaning: String) {
    recordStance(decisionId: $id, moment: $moment, confidence: $confidence, leaning: $leaning) {
        id } }"""
SAVE_TAG = "mutation ($name: String!) { saveTag(name: $name) { id } }"
TAG = """mutation ($id: ID!, $tag: ID!, $on: Boolean! = true) {
    tagDecision(decisionId: $id, tagId: $tag, tagged: $on) { id } }"""
SCENARIO = """
    id title description optimizesFor sacrifices unresolvedQuestions isSelected writtenBy { id }
    riskScore riskScoreBy { id } financialImpact { summary } financialImpactBy { id }
    perspectives { domain text contextSnippets { text } }"""
SCENARIOS = f"query ($id: ID!) {{ scenarios(decisionId: $id) {{ {SCENARIO} }} }}"
SYNTHESISE = f"mutation ($id: ID!) {{ generateScenarios(decisionId: $id) {{ {SCENARIO} }} }}"
ADD_SCENARIO = f"""mutation ($id: ID!, $input: ScenarioInput, $template: ID) {{
    addScenario(decisionId: $id, input: $input, templateId: $template) {{ {SCENARIO} }} }}"""
REVISE = f"""mutation ($id: ID!, $input: ScenarioInput!) {{
    reviseScenario(scenarioId: $id, input: $input) {{ {SCENARIO} }} }}"""
ASSESS = f"""mutation ($id: ID!, $risk: Float, $impact: FinancialImpactInput) {{
    assessScenario(scenarioId: $id, riskScore: $risk, financialImpact: $impact) {{{SCENARIO}}} }}"""
APPROVE = "mutation ($input: ApprovalInput!) { approveDecision(input: $input) { status } }"
DROP = 'mutation ($id: ID!) { withdrawDecision(decisionId: $id, reason: "Not needed") { status } }'
SUPERSEDE = """mutation ($id: ID!, $successor: ID!) {
    supersedeDecision(decisionId: $id, successorId: $successor) { status supersededById } }"""
EXPORT = "query ($id: ID!) { exportDecision(decisionId: $id) }"
INBOX = "{ notifications(first: 100) { edges { node { id kind message decisionId } } } }"
CHANGES = """query ($after: String, $first: Int! = 100, $id: ID) {
    changes(after: $after, first: $first, decisionId: $id) {
        cursor hasMore changes { id cursor action decisionId externalRef actor { id } } } }"""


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
    token: str | None
    id: str | None = None

    async def post(self, path, headers=None, **request):
        credential = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return await self.http.post(path, headers=credential | (headers or {}), **request)

    async def send(self, query, /, **variables):
        return await self.post("/graphql", json={"query": query, "variables": variables})

    async def query(self, query, /, **variables):
        """The value of the operation's one field. Any error fails the test."""
        body = (await self.send(query, **variables)).json()
        assert "errors" not in body, body["errors"]
        (value,) = body["data"].values()
        return value

    async def outcome(self, query, /, **variables):
        """The error's code, or None on success."""
        response = await self.send(query, **variables)
        return Error.of(response).code if "errors" in response.json() else None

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

    async def answer_all(self, decision, text="Twelve weeks"):
        """Every required question that this user can see."""
        for question in await self.questions(decision):
            if question["requiredResponse"]:
                await self.answer(question, text)

    async def read(self, decision, fields):
        query = f"query ($id: ID!) {{ decision(decisionId: $id) {{ {fields} }} }}"
        return await self.query(query, id=decision.id)

    async def seat(self, decision, user, role="REVIEWER"):
        """Make `user` a collaborator on the decision, and return them."""
        await self.query(SEAT, id=decision.id, user=user.id, role=role)
        return user

    async def synthesise(self, decision):
        return await self.query(SYNTHESISE, id=decision.id)

    async def scenarios(self, decision):
        return await self.query(SCENARIOS, id=decision.id)

    async def approve(self, decision, **more):
        """Answer what is left, and approve one of the scenarios. Returns that one."""
        for question in await self.questions(decision):
            if question["requiredResponse"] and question["userResponse"] is None:
                await self.answer(question)
        chosen, *_ = await self.synthesise(decision)
        await self.query(APPROVE, input=approval_of(decision, chosen, **more))
        return chosen

    async def inbox(self):
        """Oldest first."""
        return [edge["node"] for edge in reversed((await self.query(INBOX))["edges"])]


def approval_of(decision, scenario, **more):
    return {
        "decisionId": decision.id,
        "scenarioId": scenario["id"],
        "justification": "It keeps the line running.",
        "optimizesFor": ["Supply"],
        "sacrifices": ["Margin"],
        **more,
    }


def answer_to(question, text="Twelve weeks", **more):
    return {"questionId": question["id"], "userResponse": text, **more}

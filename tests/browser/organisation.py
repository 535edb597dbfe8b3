"""A fictional tenant, set up through the API, for what a test does not do in the browser."""

from sie.demo.loading import MANIFEST
from tests.support.process import graphql

DOCUMENTS = MANIFEST.parent
MARKUP = "<img id=injected src=x onerror=alert(1)>"
BRIEF = {
    "title": "How do we respond to the PFAS ban?",
    "description": "Veldmark, our largest market, bans PFAS from 1 January 2028. We need to keep "
    "shipping 200,000 coated parts a week and protect our margin.",
    "options": ["Switch to Tessalyn coating", "Seek an exemption", "Withdraw from Veldmark"],
}


class Organisation:
    def __init__(self, installation, server):
        tenant = installation.new_tenant("Harrowfield Seals (fictional)")
        self.url = server.url
        self.admin_id = tenant["userId"]
        self._api = server.client(tenant["token"])

    def close(self):
        self._api.close()

    def ask(self, query, **variables):
        (result,) = graphql(self._api, query, **variables).values()
        return result

    def link(self, user_id=None):
        query = "mutation ($id: ID!) { createSignInLink(userId: $id) { url } }"
        return self.ask(query, id=user_id or self.admin_id)["url"]

    def add_user(self, name, role):
        query = "mutation ($input: UserInput!) { createUser(input: $input) { userId } }"
        person = {"name": name, "email": f"{role.lower()}@example.com", "role": role}
        return self.ask(query, input=person)["userId"]

    def load(self, name, content):
        self._api.post("/documents", files={"file": (name, content)}).raise_for_status()

    def open_decision(self, **changes):
        """Returns its ID, and its questions' IDs."""
        query = """mutation ($input: DecisionContextInput!) {
            generateSocraticQuestions(input: $input) { id decisionId } }"""
        questions = self.ask(query, input=BRIEF | changes)
        return questions[0]["decisionId"], [question["id"] for question in questions]

    def seat(self, decision_id, user_id, role):
        query = """mutation ($id: ID!, $user: ID!, $role: CollaboratorRole!) {
            addCollaborator(decisionId: $id, userId: $user, role: $role) { id } }"""
        self.ask(query, id=decision_id, user=user_id, role=role)

    def answer(self, question_ids, text):
        query = """mutation ($input: HumanJudgmentInput!) {
            captureHumanJudgment(input: $input) { success } }"""
        for question_id in question_ids:
            self.ask(query, input={"questionId": question_id, "userResponse": text})

    def approve(self, decision_id, title, **terms):
        query = "mutation ($id: ID!) { generateScenarios(decisionId: $id) { id title } }"
        (chosen,) = (it["id"] for it in self.ask(query, id=decision_id) if it["title"] == title)
        query = "mutation ($input: ApprovalInput!) { approveDecision(input: $input) { id } }"
        self.ask(query, input={"decisionId": decision_id, "scenarioId": chosen, **terms})

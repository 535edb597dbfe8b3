"""A valid call of every operation, and who may make it. A new one must be added here."""

from dataclasses import dataclass
from string import Template

from tests.support.client import REPLACE, SAVE_TAG, Decision, Error
from tests.support.samples import MEMO, today
from tests.support.sockets import subscribed
from tests.support.tenant import Tenant

# A tenant role stands for someone with no part in the decision, and a seat for a Planner in it.
TENANT_ROLES = {"ADMIN", "EXECUTIVE", "PLANNER", "VIEWER", "AUDITOR"}
RESPONDERS = {"INITIATOR", "REVIEWER", "APPROVER"}
EDITORS = {*RESPONDERS, "CONTRIBUTOR"}
SEATS = {*EDITORS, "OBSERVER"}
ANYONE = TENANT_ROLES | SEATS
ADMIN, LEADERS = {"ADMIN"}, {"ADMIN", "EXECUTIVE"}
OVERSEERS = {"ADMIN", "AUDITOR"}
BUT_VIEWERS = ANYONE - {"VIEWER"}
WRITERS = BUT_VIEWERS - {"AUDITOR"}
READERS = BUT_VIEWERS - {"PLANNER"}
PARTICIPANTS = LEADERS | EDITORS
MANAGERS = {"ADMIN", "INITIATOR", "APPROVER"}
APPROVERS = {"APPROVER", "INITIATOR"}  # The initiator, as no approver is named.

SUBSCRIPTIONS = {
    "notificationAdded": (ANYONE, "{ id }"),
    "decisionChanged": (READERS, '(decisionId: "$decision") { id }'),
}
QUERIES = {
    "me": (ANYONE, "{ id email }"),
    "tenant": (ANYONE, "{ name }"),
    "users": (BUT_VIEWERS, "{ id }"),
    "domains": (BUT_VIEWERS, ""),
    "tokens": (ADMIN, '(userId: "$user") { id }'),
    "document": (BUT_VIEWERS, '(documentId: "$document") { text }'),
    "documents": (BUT_VIEWERS, "{ edges { node { id text } } }"),
    "conceptMap": (BUT_VIEWERS, "{ simple }"),
    "decision": (READERS, '(decisionId: "$decision") { title }'),
    "decisions": (ANYONE, "{ edges { node { id title } } }"),
    "exportDecision": (READERS, '(decisionId: "$decision")'),
    "exportDecisions": (ANYONE, ""),
    "tags": (ANYONE, "{ name }"),
    "evidence": (READERS, '(decisionId: "$decision") { text }'),
    "socraticQuestions": (READERS, '(decisionId: "$decision") { ask }'),
    "nextQuestion": (READERS, '(decisionId: "$decision") { ask }'),
    "questionDiagnostics": (READERS, '(decisionId: "$decision") { ask }'),
    "problemStateVector": (READERS, '(decisionId: "$decision") { id }'),
    "scenarios": (READERS, '(decisionId: "$decision") { title }'),
    "scenarioTemplates": (BUT_VIEWERS, "{ title }"),
    "approvalPreview": (APPROVERS, '(decisionId: "$decision") { title }'),
    "notifications": (ANYONE, "{ edges { node { message } } }"),
    "unreadNotificationCount": (ANYONE, ""),
    "changes": (READERS, '(decisionId: "$decision") { changes { action } }'),
    "webhooks": (ADMIN, "{ url deliveries { id } }"),
    "modelRollout": (OVERSEERS, "{ percent }"),
    "modelRuns": (OVERSEERS, '(decisionId: "$decision") { model }'),
    "auditTrail": (READERS, '(decisionId: "$decision") { action }'),
    "auditCheckpoint": (BUT_VIEWERS, "{ note }"),
    "auditInclusionProof": (READERS, '(entryId: "$entry") { leaf }'),
    "auditConsistencyProof": (BUT_VIEWERS, "(fromSize: 1, toSize: 1)"),
    "verifyDecision": (READERS, '(decisionId: "$decision") { problem }'),
    "calibration": (LEADERS | OVERSEERS, "{ label }"),
    "questionImpact": (LEADERS | OVERSEERS, "{ tokens }"),
    "myPatterns": (BUT_VIEWERS, "{ deferrals { category } }"),
    "reasoningBank": (BUT_VIEWERS, '(about: "coatings") { title reasoning { text } }'),
    "challengedAssumptions": (BUT_VIEWERS, "{ ask }"),
    "assessQuestion": (ANYONE, '(text: "Who pays?") { acceptable }'),
    "defaultQuestions": (BUT_VIEWERS, '(decisionType: "sop") { ask }'),
    "analyzeGaps": (READERS, '(decisionId: "$decision") { simple }'),
}
# In an order in which they all succeed.
MUTATIONS = {
    "updateTenant": (ADMIN, '(name: "Renamed (fictional)") { name }'),
    "setModelRollout": (ADMIN, "(percent: 50) { percent }"),
    "backfillQuestions": (ADMIN, ""),
    "createUser": (ADMIN, '(input: {email: "$email", name: "N", role: VIEWER}) { userId }'),
    "updateUser": (ADMIN, '(userId: "$colleague", domains: ["supply"]) { id }'),
    "createToken": (ADMIN, '(name: "Spare", userId: "$user") { tokenId }'),
    "revokeToken": (ADMIN, '(tokenId: "$token") { id }'),
    "createSignInLink": (ADMIN, '(userId: "$colleague") { url }'),
    "createWebhook": (ADMIN, '(url: "$own_url", actions: ["gate.skipped"]) { webhook { id } }'),
    "deleteWebhook": (ADMIN, '(webhookId: "$webhook")'),
    "setDefaultQuestions": (
        ADMIN,
        """(decisionType: "sop",
            questions: [{category: PERSPECTIVES, ask: "Who runs the night shift?"}]) { ask }""",
    ),
    "updateDocument": (LEADERS, '(documentId: "$document", input: {severity: "low"}) { id }'),
    "withdrawDocument": (LEADERS, '(documentId: "$document") { id }'),
    "saveTag": (WRITERS, '(name: "Q4") { id }'),
    "saveScenarioTemplate": (WRITERS, '(templateId: "$template", input: {title: "Hold"}) { id }'),
    "issueReceipt": (LEADERS | OVERSEERS, '(decisionId: "$decision")'),
    "setLegalHold": (ADMIN, '(decisionId: "$decision", held: true, reason: "Audit") { id }'),
    "markNotificationsRead": (ANYONE, ""),
    "generateSocraticQuestions": (READERS & WRITERS, '(input: {decisionId: "$decision"}) { id }'),
    "regenerateSocraticQuestions": ({"INITIATOR"}, '(decisionId: "$unanswered") { id }'),
    "addCollaborator": (
        MANAGERS,
        '(decisionId: "$decision", userId: "$colleague", role: REVIEWER) { id }',
    ),
    "replaceCollaborator": (
        MANAGERS,
        '(decisionId: "$decision", userId: "$colleague", successorId: "$deputy") { id }',
    ),
    "remindResponders": (MANAGERS, '(decisionId: "$decision") { id }'),
    "removeCollaborator": (MANAGERS, '(decisionId: "$decision", userId: "$deputy") { id }'),
    "setNotificationPreferences": (
        SEATS,
        '(decisionId: "$decision", notifyOnNewComment: false) { id }',
    ),
    "addComment": (PARTICIPANTS, '(decisionId: "$decision", text: "Noted") { id }'),
    "tagDecision": (PARTICIPANTS, '(decisionId: "$decision", tagId: "$tag") { id }'),
    "tagQuestion": (PARTICIPANTS, '(questionId: "$question", tagId: "$tag") { id }'),
    "flagImpactfulQuestion": (
        PARTICIPANTS,
        '(questionId: "$question", impactRating: 3) { success }',
    ),
    "stateDecisionChange": (
        PARTICIPANTS,
        '(questionId: "$question", ledToDecisionChange: true) { success }',
    ),
    "deleteHumanJudgment": (RESPONDERS, '(questionId: "$question") { success }'),
    "captureHumanJudgment": (
        RESPONDERS,
        '(input: {questionId: "$question", userResponse: "No"}) { success }',
    ),
    "recordStance": (RESPONDERS, '(decisionId: "$decision", moment: AFTER, confidence: 7) { id }'),
    "generateScenarios": (PARTICIPANTS, '(decisionId: "$decision") { id }'),
    "addScenario": (EDITORS, '(decisionId: "$decision", templateId: "$template") { id }'),
    "reviseScenario": (EDITORS, '(scenarioId: "$scenario", input: {title: "Go"}) { id }'),
    "assessScenario": (EDITORS, '(scenarioId: "$scenario", riskScore: 2) { id }'),
    "approveDecision": (
        APPROVERS,
        '(input: {decisionId: "$decision", scenarioId: "$scenario", justification: "So"}) { id }',
    ),
    "recordOutcome": (
        RESPONDERS | ADMIN,
        '(input: {decisionId: "$approved", summary: "It held.", succeeded: true}) { id }',
    ),
    "reaffirmDecision": (MANAGERS, '(tripwireId: "$tripwire", note: "It stands.") { id }'),
    "supersedeDecision": (MANAGERS, '(decisionId: "$decision", successorId: "$unanswered") { id }'),
    "withdrawDecision": (MANAGERS, '(decisionId: "$unanswered", reason: "Not needed") { id }'),
}
ROOTS = {"subscription": SUBSCRIPTIONS, "query": QUERIES, "mutation": MUTATIONS}
EVERY = SUBSCRIPTIONS | QUERIES | MUTATIONS


@dataclass
class Estate:
    """One of everything that an operation can name. The tenant's first Admin made it all."""

    tenant: Tenant
    ids: dict[str, str]
    decision: Decision
    unanswered: Decision
    approved: Decision

    @classmethod
    async def of(cls, tenant):
        admin = tenant.admin
        document = await admin.upload("memo.md", MEMO, key="feed", date="2024-04-01")
        decision = await admin.open_decision()
        # On another subject, or once approved it would be cited, and hidden from Planners.
        approved = await admin.open_decision("Where do we hold the summer fair?")
        estate = cls(tenant, {}, decision, await admin.open_decision(), approved)
        await admin.answer_all(decision)
        hook = await admin.query(estate.call("createWebhook"))
        template = 'mutation { saveScenarioTemplate(input: {title: "Wait"}) { id } }'
        spare = await admin.query('mutation { createToken(name: "Spare") { tokenId } }')
        estate.ids = {
            "user": admin.id,
            "entry": await admin.answer(decision.questions[0]),
            "colleague": (await tenant.add_user("PLANNER")).id,
            "deputy": (await tenant.add_user("PLANNER")).id,
            "token": spare["tokenId"],
            "document": document["id"],
            "decision": decision.id,
            "unanswered": estate.unanswered.id,
            "question": decision.questions[0]["id"],
            "scenario": (await admin.synthesise(decision))[0]["id"],
            "template": (await admin.query(template))["id"],
            "tag": (await admin.query(SAVE_TAG, name="Coatings"))["id"],
            "webhook": hook["webhook"]["id"],
        }
        await estate._approve(admin)
        return estate

    async def _approve(self, approver):
        """With a datum that is due, which raises an alert."""
        await approver.answer(self.approved.questions[0], "", needsMoreData=True, dataDue=today())
        await approver.approve(self.approved)
        await self.tenant.settled()
        (due, *_) = (await approver.read(self.approved, "assumptions { tripwires { id } }"))[
            "assumptions"
        ]
        self.ids |= {"approved": self.approved.id, "tripwire": due["tripwires"][0]["id"]}

    async def person(self, role):
        """Someone of this tenant role or seat. A responder has passed the gate."""
        admin = self.tenant.admin
        user = await self.tenant.add_user(role if role in TENANT_ROLES else "PLANNER")
        self.approved = await admin.open_decision()
        for decision in (self.decision, self.unanswered, self.approved):
            if role == "INITIATOR":
                await admin.query(REPLACE, id=decision.id, user=admin.id, successor=user.id)
            elif role in SEATS:
                await admin.seat(decision, user, role)
        if role in RESPONDERS:
            await user.answer_all(self.decision)
        await self._approve(user if role in APPROVERS else admin)
        return user

    def call(self, name):
        kind = next(kind for kind, table in ROOTS.items() if name in table)
        rest = Template(EVERY[name][1]).substitute(
            self.ids,
            own_url=f"{self.tenant.server.url}/healthz",
            email=f"{self.decision.id}@example.com",
        )
        return f"{kind} {{ {name} {rest} }}"

    async def refusal(self, user, name):
        """The operation's error, or None where it succeeds."""
        if name in SUBSCRIPTIONS:
            async with subscribed(self.tenant, user, self.call(name)) as live:
                errors = await live.errors() if live.first.done() else None
        else:
            errors = (await user.send(self.call(name))).json().get("errors")
        return Error(errors[0]["extensions"]["code"], errors[0]["message"]) if errors else None

    async def outcomes(self, user, names):
        """Each operation's error code, or None where it succeeds."""
        refusals = {name: await self.refusal(user, name) for name in names}
        # With no model, a backfill gets as far as saying so.
        if (it := refusals.get("backfillQuestions")) and it.code == "CONFLICT":
            refusals["backfillQuestions"] = None
        return {name: it and it.code for name, it in refusals.items()}

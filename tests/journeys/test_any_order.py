"""Fictional people act in a seeded, random order. A separate model says what each may see."""

import random
import re
from dataclasses import dataclass, field

import pytest

from sie.access import policy
from sie.services import dossier
from tests.support import client as api
from tests.support.client import Client, Decision, answer_to, approval_of
from tests.support.operations import RESPONDERS, SEATS
from tests.support.samples import MEMO

ASKED = "id questionText userResponse judgments { userResponse revisions { userResponse } }"
RECORD = f"""
    questions {{ {ASKED} }} scenarios {{ {api.SCENARIO} }} selectedScenario {{ id }}
    disagreements {{ question {{ id }} judgments {{ userResponse }} followUp {{ {ASKED} }} }}
    approval {{ justification unresolved {{ question state }} }}
    stances {{ confidence }} collaborators {{ role user {{ id }} }}"""
VECTOR = """problemStateVector(decisionId: $id) {
    strategicPriorities acknowledgedTradeoffs unresolvedUncertainties humanJustification }"""
# Apart, since one field's refusal would void the others.
ROUTES = (
    f"query ($id: ID!) {{ decision(decisionId: $id) {{ {RECORD} }} {VECTOR} "
    f"nextQuestion(decisionId: $id) {{ {ASKED} }} }}",
    api.SCENARIOS,
    api.EXPORT,
    """{ exportDecisions changes { changes { action externalRef } }
         notifications { edges { node { message decisionTitle } } }
         found: decisions(search: "Zq") { edges { node { id } } } }""",
)
LIST = "{ decisions { edges { node { questions { id questionText } %s } } } }"
MARK = re.compile(r"Zq\d+")
SCENARIO_SIGNS = re.compile(r'"optimizesFor"|Considered Options')
REFUSALS = {"FORBIDDEN", "NOT_FOUND", "GATE_CLOSED", "CONFLICT", "BAD_USER_INPUT"}
PEOPLE = {
    "ines": ("EXECUTIVE", []),
    "eve": ("EXECUTIVE", []),
    "fiona": ("PLANNER", ["finance"]),
    "sam": ("PLANNER", ["supply"]),
    "vera": ("VIEWER", []),
    "aud": ("AUDITOR", []),
}
STEPS_AFTER_APPROVAL = 15


@dataclass
class Model:
    """The rules of docs/roles.md, worked out from nothing but the operations that succeeded."""

    required: set[str]
    finance_only: set[str]
    seats: dict[str, str]
    answers: dict[tuple[str, str], set[str]] = field(default_factory=dict)
    """The marks in each person's answer to a question, and in the revisions before it."""
    follow_ups: dict[str, str] = field(default_factory=dict)
    published: set[str] | None = None

    @property
    def is_fully_answered(self):
        return self.required <= {question for question, _ in self.answers}

    def may_read(self, name, question):
        if name == "vera" or (PEOPLE[name][0] == "PLANNER" and name not in self.seats):
            return False
        return name != "sam" or self.follow_ups.get(question, question) not in self.finance_only

    def is_unsealed(self, name, question):
        if not self.may_read(name, question):
            return False
        if self.seats.get(name) in RESPONDERS:
            return (question, name) in self.answers
        return name == "aud" or self.is_fully_answered

    def marks_for(self, name):
        marks = set(self.published or ())
        for (question, author), said in self.answers.items():
            if author == name or self.is_unsealed(name, question):
                marks |= said
        return marks

    def has_passed_gate(self, name):
        own = (it for it in self.required if self.may_read(name, it))
        owes = self.seats.get(name) in RESPONDERS and any(
            (it, name) not in self.answers for it in own
        )
        return self.published is not None or (self.is_fully_answered and not owes)


@dataclass
class Walk:
    dice: random.Random
    people: dict[str, Client]
    decision: Decision
    model: Model
    scenarios: list[dict] = field(default_factory=list)
    frozen: dict | None = None
    marks: int = 0
    has_changed: bool = False

    @classmethod
    async def start(cls, tenant, seed):
        await tenant.admin.upload("memo.md", MEMO, domain="finance", date="2024-04-01")
        people = {name: await tenant.add_user(*it) for name, it in PEOPLE.items()}
        decision = await people["ines"].open_decision(options=["Keep Quillmoor", "Add Brantwick"])
        seats = {"ines": "INITIATOR", "fiona": "REVIEWER", "sam": "REVIEWER"}
        for name in ("fiona", "sam"):
            await people["ines"].seat(decision, people[name])
        cited = {it["id"] for it in decision.questions if it["contextSnippets"]}
        model = Model({it["id"] for it in decision.questions}, cited, seats)
        return cls(random.Random(seed), people, decision, model)

    async def run(self, steps):
        await self.wander(steps)
        # Chance alone takes hundreds of steps to an approval, so each seed is led there.
        if not self.frozen:
            for name, seat in list(self.model.seats.items()):
                if seat in RESPONDERS:
                    for operation in (self.catch_up, self.generate, self.approve):
                        await self.step(operation, name)
            assert self.frozen, "The walk reached no approval."
        await self.wander(STEPS_AFTER_APPROVAL)

    async def wander(self, steps):
        weights = {self.answer: 6, self.catch_up: 2, self.delete: 3, self.reseat: 3}
        weights |= {self.generate: 3, self.edit: 2, self.annotate: 1, self.approve: 1}
        for operation in self.dice.choices(list(weights), list(weights.values()), k=steps):
            await self.step(operation, *self.dice.choices(list(PEOPLE), [5, 2, 3, 3, 1, 1]))

    async def step(self, operation, name):
        self.has_changed = False
        await operation(name)
        if self.has_changed:
            await self.audit()
            await self.look(self.dice.choice([it for it in PEOPLE if it != "aud"]))

    async def attempt(self, name, query, /, **variables):
        response = await self.people[name].send(query, **variables)
        if errors := response.json().get("errors"):
            assert errors[0]["extensions"]["code"] in REFUSALS, errors
        self.judge(name, response.text)
        self.has_changed |= not errors
        return not errors

    def judge(self, name, text):
        assert set(MARK.findall(text)) <= self.model.marks_for(name), f"seal: {name}"
        for follow_up, parent in self.model.follow_ups.items():
            assert follow_up not in text or self.model.is_unsealed(name, parent), f"seal: {name}"
        assert not re.search(r'"found": ?\{"edges": ?\[\{', text), f"seal: {name}"
        assert self.model.has_passed_gate(name) or not SCENARIO_SIGNS.search(text), f"gate: {name}"

    async def look(self, name):
        for query in ROUTES:
            await self.attempt(name, query, id=self.decision.id)
        listed, whole = [await self.people[name].query(LIST % it) for it in ("", "me { role }")]
        assert [it["node"]["questions"] for it in listed["edges"]] == [
            it["node"]["questions"] for it in whole["edges"]
        ], f"seal: {name}"

    async def audit(self):
        record = (await self.people["aud"].send(ROUTES[0], id=self.decision.id)).json()["data"]
        seen = record["decision"]
        for it in seen["disagreements"]:
            self.model.follow_ups[it["followUp"]["id"]] = it["question"]["id"]
        if seen["scenarios"]:
            self.scenarios = sorted(seen["scenarios"], key=lambda it: it["title"])
        selected = [it for it in seen["scenarios"] or () if it["isSelected"]]
        assert len(selected) == (self.model.published is not None), "selection"
        if selected:
            self.frozen = self.frozen or record
            assert record == self.frozen, "record"

    def any_question(self):
        return self.dice.choice(
            [*(it["id"] for it in self.decision.questions), *self.model.follow_ups]
        )

    async def answer(self, name, question=None):
        question, self.marks = question or self.any_question(), self.marks + 1
        mark, weeks = f"Zq{self.marks}", self.dice.choice([4, 12, 12])
        text = self.dice.choice(["Brantwick protects", "We give up"]) + " {} for {} weeks."
        answer = answer_to({"id": question}, text.format(mark, weeks))
        answer["needsMoreData"] = self.dice.random() < 0.15
        if await self.attempt(name, api.CAPTURE, input=answer):
            self.model.answers.setdefault((question, name), set()).add(mark)

    async def catch_up(self, name):
        for it in self.decision.questions:
            if (it["id"], name) not in self.model.answers:
                await self.answer(name, it["id"])

    async def delete(self, name):
        question = self.any_question()
        if await self.attempt(name, api.DELETE, id=question):
            del self.model.answers[question, name]

    async def reseat(self, name):
        seats, (other, successor) = self.model.seats, self.dice.sample(list(PEOPLE), 2)
        ids, how = {"id": self.decision.id, "user": self.people[other].id}, self.dice.random()
        if how < 0.6:
            role = self.dice.choice(sorted(SEATS))
            if await self.attempt(name, api.SEAT, **ids, role=role):
                seats[other] = role
        elif how < 0.8:
            if await self.attempt(name, api.UNSEAT, **ids):
                del seats[other]
        elif await self.attempt(name, api.REPLACE, **ids, successor=self.people[successor].id):
            seats[successor], seats[other] = seats[other], "OBSERVER"

    async def generate(self, name):
        await self.attempt(name, api.SYNTHESISE, id=self.decision.id)

    async def edit(self, name):
        wording = {"title": f"Course {self.dice.randrange(10**6)}"}
        if not self.scenarios or self.dice.random() < 0.3:
            await self.attempt(name, api.ADD_SCENARIO, id=self.decision.id, input=wording)
        elif self.dice.random() < 0.5:
            await self.attempt(name, api.REVISE, id=self.scenarios[0]["id"], input=wording)
        else:
            await self.attempt(
                name, api.ASSESS, id=self.scenarios[-1]["id"], risk=self.dice.random()
            )

    async def annotate(self, name):
        await self.attempt(name, api.COMMENT, id=self.decision.id)
        await self.attempt(name, api.RATE, id=self.any_question())
        moment = self.dice.choice(["BEFORE", "AFTER"])
        await self.attempt(name, api.STANCE, id=self.decision.id, moment=moment)

    async def approve(self, name):
        if self.scenarios:
            choice = approval_of(self.decision, self.dice.choice(self.scenarios))
            if await self.attempt(name, api.APPROVE, input=choice):
                assert self.model.published is None, "selection"
                assert self.model.has_passed_gate(name), f"gate: {name}"
                # Approval publishes trade-offs, but none that the approver could not read.
                shown = set(MARK.findall(str(await self.people["vera"].scenarios(self.decision))))
                assert shown <= self.model.marks_for(name), f"seal: {name}"
                self.model.published = shown


@pytest.mark.parametrize("seed", range(3))
async def test_no_order_of_operations_breaks_the_seal_the_gate_or_the_record(tenant, seed):
    await (await Walk.start(tenant, seed)).run(steps=40)


@pytest.mark.parametrize(
    ("rule", "owner", "name", "broken"),
    [
        ("seal", policy, "may_see_others_answers", lambda *_, **__: True),
        ("gate", dossier.Dossier, "gate", dossier.Gate(True)),
        ("record|selection", dossier, "require_open", lambda _: None),
    ],
    ids=["seal", "gate", "record"],
)
async def test_the_walk_notices_a_broken_rule(tenant, monkeypatch, rule, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(AssertionError, match=f"^({rule})"):
        await (await Walk.start(tenant, 0)).run(steps=5)

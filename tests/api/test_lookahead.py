"""A list reads only what is selected, which must not change what any field gives."""

import pytest
from graphql import get_named_type, is_leaf_type

from sie.api.schema import schema
from tests.support.client import COMMENT, SAVE_TAG, TAG
from tests.support.samples import MEMO

PAGE = "{{ decisions {{ edges {{ node {{ {} }} }} }} }}"


def selections(type_name):
    for name, field in schema._schema.type_map[type_name].fields.items():
        yield name, name if is_leaf_type(get_named_type(field.type)) else f"{name} {{ __typename }}"


@pytest.mark.parametrize("role", ["EXECUTIVE", "PLANNER", "VIEWER"])
async def test_each_field_is_the_same_alone_as_among_all_the_others(tenant, admin, role):
    await admin.upload("memo.md", MEMO, domain="finance", date="2024-04-01")
    decision = await admin.open_decision()
    reader = await tenant.seat(decision, await tenant.add_user(role), "OBSERVER")
    await admin.query(COMMENT, id=decision.id)
    await admin.query(TAG, id=decision.id, tag=(await admin.query(SAVE_TAG, name="Q4"))["id"])
    await admin.approve(decision)
    await tenant.settled()

    async def node(selection):
        (edge,) = (await reader.query(PAGE.format(selection)))["edges"]
        return edge["node"]

    of_decision, of_question = dict(selections("Decision")), dict(selections("SocraticQuestion"))
    whole = await node(" ".join(of_decision.values()))
    assert len(whole["tags"]) == 1
    for name, selection in of_decision.items():
        assert await node(selection) == {name: whole[name]}

    asked = (await node(f"questions {{ {' '.join(of_question.values())} }}"))["questions"]
    assert bool(asked) == (role != "VIEWER")
    for name, selection in of_question.items():
        alone = await node(f"questions {{ {selection} }}")
        assert alone["questions"] == [{name: it[name]} for it in asked]


async def test_a_list_holds_an_answered_follow_up_only_for_those_who_may_see_it(tenant, admin):
    decision = await admin.open_decision()
    rival, newcomer = [await admin.seat(decision, await tenant.add_user("EXECUTIVE")) for _ in "ab"]
    await admin.answer(decision.questions[0], "4 weeks")
    await rival.answer(decision.questions[0], "12 weeks")

    async def listed(reader):
        (edge,) = (await reader.query(PAGE.format("questions { id }")))["edges"]
        return edge["node"]["questions"]

    required = [{"id": it["id"]} for it in decision.questions]
    assert await listed(admin) == required
    (dispute,) = (await admin.read(decision, "disagreements { followUp { id } }"))["disagreements"]
    await rival.answer(dispute["followUp"])
    assert await listed(admin) == [*required, dispute["followUp"]]
    assert await listed(newcomer) == required

import copy
import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from sie.proof import merkle, notes, receipts
from sie.proof.notes import ProofError, PublicKey
from tests.support.client import ROUTINE_MAY_SKIP
from tests.support.server import eventually

RECEIPT = "mutation ($id: ID!) { issueReceipt(decisionId: $id) }"
CHECKPOINT = "{ auditCheckpoint { note size keys } }"


def reword(receipt):
    return json.loads(json.dumps(receipt).replace("Twelve weeks", "Ten weeks"))


def blank(receipt):
    receipt["entries"][5].update(content=None, salt=None)


FORGERIES = {
    "does not match its hash": reword,
    "number 4 of the decision is missing": lambda it: it["entries"].__delitem__(3),
    "number 1 of the decision is missing": lambda it: it["entries"].reverse(),
    "last entries are missing": lambda it: it["entries"].__delitem__(-1),
    "no purge accounts": blank,
    "not in the signed log": lambda it: it["entries"][2].update(position=1),
    "names the user": lambda it: it["people"].clear(),
    "not a whole receipt": lambda it: it["entries"][2].__delitem__("proof"),
    "not signed by a known key": lambda it: it.update(
        checkpoint=notes.signed(
            notes.Checkpoint.unverified(it["checkpoint"]), Ed25519PrivateKey.generate()
        )
    ),
}


async def test_a_receipt_holds_the_record_and_no_forgery_of_it_passes(record):
    text = await record.receipt()
    verified = receipts.verify(text.encode(), record.keys)
    assert (verified.story.status, verified.story.answers_before.total()) == ("approved", 10)
    assert sorted(verified.names.values()) == ["Dana (fictional)", "admin"]
    assert "missed 14 deliveries" in text
    for message, forge in FORGERIES.items():
        receipt = copy.deepcopy(json.loads(text))
        with pytest.raises(ProofError, match=message):
            receipts.verify(json.dumps(forge(receipt) or receipt).encode(), record.keys)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["scenario_reveals", "human_judgments"], "before the answers were in"),
        (["human_judgments", "scenario_reveals", "human_judgments"], "misstates"),
    ],
)
def test_a_signed_record_with_answers_out_of_order_fails(rows, message):
    row = {"user_id": "u", "question_id": "q", "skipped_gate": False, "after_reveal": False}
    entry = {"id": "e", "action": "a", "sequence": 1, "stream_id": "d"}
    story = receipts.Story(required={"q"})
    with pytest.raises(ProofError, match=message):
        [story.add(entry | {"content": {"written": {table: [row]}}}) for table in rows]


async def test_a_skipped_gate_and_later_answers_are_told_and_not_faulted(record):
    admin = record.tenant.admin
    await admin.query(ROUTINE_MAY_SKIP)
    record.decision = await admin.open_decision("Monthly reorder of printer paper")
    await admin.synthesise(record.decision)
    await admin.answer(record.decision.questions[0])
    story = receipts.verify((await record.receipt()).encode(), record.keys).story
    assert (story.skipped_gate, story.answers_after) == ({admin.id}, {admin.id: 1})


async def test_a_receipt_is_no_way_round_a_seal(tenant, admin):
    decision = await admin.open_decision()
    reviewer = await admin.seat(decision, await tenant.add_user("EXECUTIVE"))
    await admin.answer_all(decision)
    assert await reviewer.outcome(RECEIPT, id=decision.id) == "FORBIDDEN"
    auditor = await tenant.add_user("AUDITOR")
    assert "Twelve weeks" in await auditor.query(RECEIPT, id=decision.id)
    trail = "query ($id: ID) { auditTrail(decisionId: $id) { content } }"
    assert not any(it["content"] for it in await reviewer.query(trail, id=decision.id))
    assert all(it["content"] for it in await auditor.query(trail))
    assert await reviewer.outcome(trail) == "FORBIDDEN"


async def test_a_client_can_prove_its_answer_and_that_the_log_only_grew(tenant, admin):
    decision = await admin.open_decision()
    await tenant.settled()
    first = await admin.query(CHECKPOINT)
    keys = [PublicKey.parse(it) for it in first["keys"]]
    entry_id = await admin.answer(decision.questions[0])
    query = """query ($id: ID!) {
        auditInclusionProof(entryId: $id) { leaf leafIndex hashes checkpoint { note } } }"""
    proof = await eventually(lambda: admin.query(query, id=entry_id))
    old, new = (notes.opened(it["note"], keys) for it in (first, proof["checkpoint"]))
    assert proof["leaf"].startswith(entry_id)
    leaf, path = merkle.leaf_hash(proof["leaf"].encode()), list(map(bytes.fromhex, proof["hashes"]))
    assert merkle.is_included(leaf, proof["leafIndex"], new.size, path, new.root)

    query = "query ($a: Int!, $b: Int!) { auditConsistencyProof(fromSize: $a, toSize: $b) }"
    path = list(map(bytes.fromhex, await admin.query(query, a=old.size, b=new.size)))
    assert merkle.is_consistent(old.size, new.size, path, old.root, new.root)
    assert await admin.outcome(query, a=1, b=10**9) == "BAD_USER_INPUT"

import asyncio
import json
from pathlib import Path

from sie.documents.manifest import read_manifest
from tests.support.client import DOCUMENT
from tests.support.samples import CATEGORIES, PFAS, shared

OPERATIONS = Path(__file__).with_name("specified.graphql").read_text()


async def walk_through(user, context):
    async def run(name, **variables):
        request = {"query": OPERATIONS, "operationName": name, "variables": variables}
        body = (await user.post("/graphql", json=request)).json()
        assert "errors" not in body, body
        (value,) = body["data"].values()
        return value

    asked = await run("GenerateSocraticQuestions", input=context)
    assert sorted(it["category"] for it in asked) == sorted(CATEGORIES)
    assert all(it["requiredResponse"] for it in asked)
    assert sum(bool(it["contextSnippets"]) for it in asked) >= 3
    for snippet in (snippet for it in asked for snippet in it["contextSnippets"]):
        about, text = snippet["metadata"], snippet["text"]
        source = await user.query(DOCUMENT, id=about["documentId"], version=about["version"])
        assert source["text"][about["start"] :].startswith(text)
        assert 0 < len(text) <= 800
        assert (snippet["source"], about["path"]) == (source["title"], source["path"])
        assert about["retrievedAt"]
        assert 0 <= about["relevanceScore"] <= 1

    newest = await user.query("{ decisions(first: 1) { edges { node { id } } } }")
    decision_id = newest["edges"][0]["node"]["id"]
    assert await run("GetProblemStateVector", decisionId=decision_id) is None

    question_id = next(it["questionId"] for it in asked if it["category"] == "TRADE_OFFS")
    answer = {"questionId": question_id, "userResponse": "Margin comes first"}
    captured = await run("CaptureHumanJudgment", input=answer)
    assert captured["success"]
    assert captured["auditTrailId"]
    rated = await run("FlagImpactfulQuestion", questionId=question_id, impactRating=5)
    assert rated == {"success": True}

    listed = await run("GetSocraticQuestions", decisionId=decision_id)
    assert [it["questionText"] for it in listed] == [it["questionText"] for it in asked]
    assert [
        (it["questionId"], it["userResponse"], it["impactRating"])
        for it in listed
        if it["answeredAt"]
    ] == [(question_id, "Margin comes first", 5)]
    vector = await run("GetProblemStateVector", decisionId=decision_id)
    assert "Margin comes first" in vector["strategicPriorities"][0]
    assert "Margin comes first" in vector["humanJustification"]


async def test_the_five_operations_work_as_typed_on_the_demo(demo):
    await walk_through(demo.admin, PFAS)


async def test_the_five_operations_work_as_typed_on_real_documents(admin):
    entries = read_manifest(shared("data/corpora/farmbot/manifest.csv"))
    reviews = [it for it in entries if "annual-reviews" in it.path][-4:]
    await asyncio.gather(
        *(admin.upload(it.path, it.file.read_bytes(), date=str(it.date)) for it in reviews)
    )
    context = {
        "title": "Should we order a larger production run of kits?",
        "description": "Inventory ties up cash, but shipping delays have cost us sales.",
    }
    await walk_through(admin, context)


async def test_ordinary_office_files_yield_their_phrase_once_uploaded(admin):
    folder = shared("data/office-files")
    expected = json.loads((folder / "expected.json").read_text())
    phrases = {name: it["must_contain"] for name, it in expected.items() if it.get("must_contain")}

    async def check(name):
        loaded = await admin.upload(name, (folder / name).read_bytes())
        text = (await admin.query(DOCUMENT, id=loaded["id"]))["text"]
        assert phrases[name] in " ".join(text.split()), name

    assert len(phrases) == 17
    await asyncio.gather(*map(check, phrases))

"""Two fictional people take a decision from upload to approval, and a Viewer reads the result."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.organisation import BRIEF, DOCUMENTS, MARKUP
from tests.browser.visitor import DESKTOP, NARROW_KEYBOARD

TITLE = f"{BRIEF['title']} {MARKUP}"
CHOSEN = BRIEF["options"][0]
SEALED_ANSWER = f"Dana says 12 weeks {MARKUP}"
JUSTIFICATION = "It keeps our largest market open."
FILES = [
    "board-priorities-2027.md",
    "capacity-2026-11.md",
    "incident-2026-coating-adhesion.md",
    "supplier-qualification-tessalyn.md",
]

on_each_device = pytest.mark.parametrize(
    "device", [DESKTOP, NARROW_KEYBOARD], ids=["desktop", "keyboard at 390 px"]
)


@on_each_device
async def test_two_people_go_from_upload_to_approval(visit, organisation, device, tmp_path):
    initiator = await visit(organisation.link(), device)
    await initiator.sees("No decisions yet")
    await initiator.inspect()
    await upload_documents(initiator, tmp_path)
    approver = await visit(await add_colleague(initiator), device)

    await open_decision(initiator)
    await read_a_source(initiator)
    await invite_approver(initiator)
    await find_what_is_waiting(approver)

    await answer_together(initiator)
    await approver.sees("5 of 5 answered")
    await approver.sees("Sealed until you have too")
    await expect(approver.page.get_by_text(SEALED_ANSWER)).to_have_count(0)
    await expect(approver.button("Show me scenarios")).to_be_disabled()
    await answer_one_at_a_time(approver)
    await initiator.sees("Needs more data from Ben Okafor")
    await initiator.inspect()

    await approve(approver)
    await initiator.follow("Record")
    await initiator.sees(JUSTIFICATION)
    await initiator.sees("approved the decision")
    await initiator.inspect()
    async with initiator.page.expect_download() as export:
        await initiator.press("Export Markdown")
    assert JUSTIFICATION in (await (await export.value).path()).read_text()
    await initiator.sees("match the signed log")
    async with initiator.page.expect_download() as receipt:
        await initiator.press("Download receipt")
    assert JUSTIFICATION in (await (await receipt.value).path()).read_text()


async def upload_documents(person, folder):
    (folder / "scan.pdf").write_text("Not a PDF at all.")
    await person.follow("Add documents")
    async with person.page.expect_file_chooser() as chooser:
        await person.press("Choose files")
    await (await chooser.value).set_files([*(DOCUMENTS / it for it in FILES), folder / "scan.pdf"])
    await person.sees("4 documents added, 1 not added.")
    await person.sees("scan.pdf: ")
    await person.sees(FILES[0])
    await person.inspect()


async def add_colleague(person):
    await person.follow("People")
    await person.press("Add a person")
    await person.write("Name", "Ben Okafor")
    await person.write("Email", "ben@example.com")
    await person.press("Add person")
    link = await person.page.get_by_label("Their sign-in link").input_value()
    await person.inspect()
    await person.close_dialog()
    return link


async def open_decision(person):
    await person.follow("Decisions")
    await person.follow("New decision")
    await person.write("What are you deciding?", TITLE)
    await person.write("What is the situation?", BRIEF["description"])
    await person.write("Which options are on the table?", "\n".join(BRIEF["options"]))
    await person.inspect()
    await person.press("Get the questions")
    await expect(person.cards).to_have_count(5)
    await expect(person.page.get_by_role("heading", level=1)).to_have_text(TITLE)
    await expect(person.button("Show me scenarios")).to_be_disabled()
    await expect(person.button("Show me scenarios")).to_have_accessible_description(
        re.compile("answer", re.IGNORECASE)
    )
    await person.inspect()


async def read_a_source(person):
    premise = person.page.get_by_role("figure").first
    quotation = await premise.get_by_role("blockquote").inner_text()
    await person.activate(premise.get_by_role("button").first)
    highlight = person.dialog.locator("mark").first
    await expect(highlight).to_be_in_viewport()
    assert letters(await highlight.inner_text()) in letters(quotation)
    await person.inspect()
    await person.close_dialog()


def letters(text):
    return re.sub(r"\W", "", text)


async def invite_approver(person):
    await person.press("Invite")
    await person.choose("Colleague", "Ben Okafor")
    await person.choose("Their part", "Approver: answers, then approves")
    await person.press("Send invitation")
    await person.sees("Ben Okafor", person.page.get_by_role("complementary").get_by_role("list"))


async def find_what_is_waiting(person):
    waiting = person.page.get_by_role("region", name="Waiting for you")
    await person.sees(TITLE, waiting)
    await person.inspect()
    await person.follow("Inbox")
    await person.sees("New")
    await person.inspect()
    await person.follow(TITLE)
    await expect(person.cards).to_have_count(5)


async def answer(person, card, text):
    await person.write("Your answer", text, card)
    await person.press("Save answer", card)
    await expect(person.button("Revise my answer", card)).to_be_visible()


async def note_stance(person, invitation):
    await person.activate(person.page.get_by_text(invitation))
    await person.choose("I lean to", CHOSEN)
    await person.press("Note my stance")
    await person.sees(f"50% sure, leaning to “{CHOSEN}”")


async def answer_together(person):
    await note_stance(person, "Before you start")
    for card in await person.cards.all():
        await answer(person, card, SEALED_ANSWER)
    await person.press("4: A lot", person.cards.last)
    await person.sees("A lot", person.cards.last)
    await note_stance(person, "Having answered")


async def answer_one_at_a_time(person):
    await person.press("One at a time")
    for _ in range(4):
        await answer(person, person.cards, "About 30 weeks")
        await person.sees(SEALED_ANSWER, person.cards)
        await person.press("Next question")
    await person.activate(person.page.get_by_label("I need more data"), key="Space")
    await person.choose("Who will get it?", "Ben Okafor")
    await person.inspect()
    await person.press("Save answer")


async def approve(person):
    await person.press("Show me scenarios")
    await expect(person.button("Approve execution")).to_have_count(3)
    widths = {round((await it.bounding_box())["width"]) for it in await person.cards.all()}
    assert len(widths) == 1
    await person.inspect()

    chosen = person.page.get_by_role("article", name=CHOSEN)
    for perspective in ("Finance", "Operations", "Compliance", "History"):
        await expect(chosen.get_by_role("heading", name=perspective)).to_be_visible()
    await person.press("Approve execution", chosen)
    await person.write("Why this scenario?", JUSTIFICATION)
    await person.sees("What approval publishes")
    for label in ("What does it optimise for?", "What does it sacrifice?"):
        if await person.dialog.get_by_label(label).count():
            await person.write(label, "Market access over this year's margin")
    await person.choose("State", "Resolved")
    await person.activate(person.page.get_by_label("I have read what"), key="Space")
    await person.inspect()
    await person.press("Approve and close the record")
    await expect(person.page).to_have_url(re.compile("/record$"))


@on_each_device
async def test_a_viewer_reads_what_was_approved_and_nothing_else(visit, organisation, device):
    undecided, _ = organisation.open_decision(title="Close the second plant?")
    decision, questions = organisation.open_decision()
    organisation.answer(questions, SEALED_ANSWER)
    organisation.approve(
        decision,
        CHOSEN,
        justification=JUSTIFICATION,
        optimizesFor=["Market access"],
        sacrifices=["This year's margin"],
    )
    viewer = await visit(organisation.link(organisation.add_user("Vi Lund", "VIEWER")), device)
    page = viewer.page

    await viewer.sees(BRIEF["title"])
    withheld = re.compile("second plant|New decision|Documents|Questions|Dana says|market open")
    await expect(page.get_by_text(withheld)).to_have_count(0)
    await viewer.follow(BRIEF["title"])
    await viewer.sees("This year's margin")
    await viewer.inspect()
    await expect(page.get_by_text(withheld)).to_have_count(0)

    await viewer.follow("Scenarios")
    await expect(viewer.cards).to_have_count(3)
    await expect(viewer.cards.get_by_role("button")).to_have_count(0)
    await viewer.inspect()

    await page.goto(f"/decisions/{undecided}")
    await expect(page.get_by_role("alert")).to_contain_text("no such decision")

"""From approval to a contradicting document, its alert, a new decision and an outcome."""

from playwright.async_api import expect

from tests.browser.organisation import BRIEF, MARKUP
from tests.browser.test_journey import CHOSEN, approve
from tests.browser.visitor import DESKTOP

NOTICE = (
    "# Supplier notice\n\nTessalyn now delivers coating in 14 weeks, after a fire at its plant."
)
SUCCESSOR = "Add a second coating supplier beside Tessalyn?"
SUMMARY = f"Tessalyn coating came late, and we lost $80,000 {MARKUP}"
STANCE = (
    "mutation ($id: ID!) { recordStance(decisionId: $id, moment: AFTER, confidence: 90) { id } }"
)


async def test_a_broken_assumption_leads_to_a_new_decision(visit, organisation, tmp_path):
    decision, questions = organisation.open_decision()
    organisation.answer(questions[:1], "Tessalyn delivers coating within 6 weeks.")
    organisation.answer(questions[1:], "Dana")
    organisation.ask(STANCE, id=decision)
    person = await visit(organisation.link(), DESKTOP)
    await person.follow(BRIEF["title"])
    await approve(person)
    await person.sees("Its review is on")

    (tmp_path / "notice.md").write_text(NOTICE)
    await person.follow("Documents")
    async with person.page.expect_file_chooser() as chooser:
        await person.press("Choose files")
    await (await chooser.value).set_files([tmp_path / "notice.md"])
    await person.follow("Inbox")
    notice = person.page.get_by_role("listitem").filter(has_text="bears on an assumption")
    await person.activate(notice.get_by_role("link"))
    await person.sees("With 14 weeks in place of your 6 weeks, does the decision still stand?")
    await expect(person.button("It still stands")).to_be_visible()
    await person.inspect()

    await person.follow("Decide again")
    await person.sees(f"This will take the place of “{BRIEF['title']}”")
    await person.write("What are you deciding?", SUCCESSOR)
    await person.write("What is the situation?", BRIEF["description"])
    await person.press("Get the questions")
    await expect(person.cards).to_have_count(5)
    await person.sees("Decisions like this")
    await person.follow(BRIEF["title"])
    await person.sees("See what replaced it")
    await person.sees("An earlier alert")

    await person.press("Record the outcome")
    await person.choose("Did it do what it was meant to?", "It did not succeed")
    await person.write("What happened?", SUMMARY)
    await person.press("Save the outcome")
    await expect(person.button("Revise the outcome")).to_be_visible()
    await person.sees(CHOSEN)
    await person.inspect()

    await person.follow("Hindsight")
    await person.sees("Overconfident")
    await person.page.get_by_label("Search approved decisions by subject").fill("PFAS coating")
    await person.sees(SUMMARY)
    await person.inspect()

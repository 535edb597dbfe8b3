from playwright.async_api import expect

from tests.browser.organisation import BRIEF, MARKUP


async def test_a_tagged_decision_is_found_by_tag_and_can_be_withdrawn(visit, organisation):
    organisation.open_decision(title="Raise prices?", description="Costs are up by 8%.")
    decision, _ = organisation.open_decision()
    person = await visit(organisation.link())
    await person.follow("Settings")
    await person.press("New tag")
    await person.write("Name", "Urgent")
    await person.press("Save tag")
    await person.sees("Urgent")
    await person.inspect()

    await person.page.goto(f"/decisions/{decision}/details")
    await person.page.get_by_label("Urgent").check()
    await person.sees("Urgent", person.page.locator(".page > header"))
    await person.inspect()
    await person.press("Withdraw")
    await person.write("Why?", "The ban was repealed.")
    await person.press("Withdraw decision")
    await person.sees("This decision is closed. The ban was repealed.")

    await person.follow("Decisions")
    found = person.page.get_by_role("region", name="Matching decisions").get_by_role("link")
    await person.choose("Tag", "Urgent")
    await expect(found).to_have_text([BRIEF["title"]])
    await person.choose("Tag", "Any tag")
    await person.write("Search decisions", "prices")
    await expect(found).to_have_text(["Raise prices?"])


async def test_an_admin_changes_a_role_and_issues_and_revokes_a_token(visit, organisation):
    organisation.add_user("Ben Okafor", "EXECUTIVE")
    person = await visit(organisation.link())
    await person.follow("People")
    await person.press("Edit Ben Okafor")
    await person.press("New token")
    await person.write("What is it for?", "Planning system")
    await person.press("Create token")
    assert (await person.page.get_by_label("Token", exact=True).input_value()).startswith("sie_")
    await person.page.keyboard.press("Escape")
    await person.press("Revoke Planning system")
    await person.press("Revoke token")
    await person.sees("Revoked")

    await person.choose("Role", "Planner")
    await person.write("Domains", "supply, finance")
    await person.inspect()
    await person.press("Save person")
    await expect(person.dialog).to_have_count(0)
    await person.sees("Planner")
    await person.inspect()


async def test_a_scenario_can_be_added_edited_and_given_figures(visit, organisation):
    decision, questions = organisation.open_decision()
    organisation.answer(questions, "12 weeks")
    person = await visit(organisation.link())
    await person.page.goto(f"/decisions/{decision}/scenarios")
    await person.press("Add a scenario")
    await person.write("Title", "License a coating")
    await person.write("What we optimise for (one a line)", f"Speed {MARKUP}")
    await person.press("Add scenario")

    added = person.page.get_by_role("article", name="License a coating")
    await expect(added.locator(".differs").first).to_contain_text(f"Speed {MARKUP}")
    await person.press("Edit", added)
    await person.write("What we sacrifice (one a line)", "Royalties")
    await person.inspect()
    await person.press("Save scenario")
    await expect(person.dialog).to_have_count(0)
    await person.press("Figures", added)
    await person.write("Risk, from 0 to 5", "3")
    await person.inspect()
    await person.press("Save figures")
    await person.sees("Risk 3 of 5", added)
    await person.sees("Royalties", added)

    organisation.answer(questions[:1], "30 weeks")
    await person.press("Bring in the new answers")
    await expect(person.button("Bring in the new answers")).to_have_count(0)

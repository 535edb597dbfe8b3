import gzip

from playwright.async_api import expect

from tests.browser.organisation import BRIEF

MOST_SCRIPT_BYTES = 250_000


async def test_a_link_leads_on_to_the_page_that_was_wanted_and_works_once(visit, organisation):
    decision, _ = organisation.open_decision()
    link = organisation.link()
    person = await visit()
    await person.page.goto(f"/decisions/{decision}")
    await expect(person.page).to_have_url("/sign-in")
    await person.sign_in(link)
    await expect(person.page.get_by_role("heading", level=1)).to_have_text(BRIEF["title"])

    latecomer = await visit()
    await latecomer.page.goto(link)
    await expect(latecomer.page.get_by_role("alert")).to_be_visible()
    await expect(latecomer.page).to_have_url("/sign-in")
    await latecomer.inspect()


async def test_signing_out_clears_every_tab(visit, organisation):
    person = await visit(organisation.link())
    other_tab = await person.page.context.new_page()
    await other_tab.goto("/people")
    await expect(other_tab.get_by_role("heading", name="People")).to_be_visible()
    await person.press("Sign out")
    await expect(other_tab).to_have_url("/sign-in")


async def test_the_first_screen_needs_little_script(visit, organisation):
    person = await visit(organisation.link())
    await person.sees("No decisions yet")
    loaded = await person.page.evaluate(
        "performance.getEntriesByType('resource').map(it => it.name)"
    )
    scripts = [await person.page.request.get(url) for url in loaded if url.endswith(".js")]
    assert 0 < sum([len(gzip.compress(await it.body())) for it in scripts]) <= MOST_SCRIPT_BYTES


async def test_the_playground_runs_a_query_and_a_subscription(visit, organisation):
    decision, _ = organisation.open_decision()
    person = await visit(organisation.link())
    page = person.page
    run, result = (
        page.get_by_role("button", name="Execute query"),
        page.get_by_label("Result Window"),
    )
    await page.goto("/graphql")
    await expect(page.get_by_label("Query Editor")).to_contain_text("decisions")
    await run.click()
    await expect(result).to_contain_text(decision)

    feed = organisation.ask("{ changes { cursor } }")
    subscription = f'subscription {{ decisionChanged(after: "{feed["cursor"]}") {{ action }} }}'
    await page.get_by_label("Query Editor").locator(".CodeMirror").click()
    await page.keyboard.press("ControlOrMeta+A")
    await page.keyboard.insert_text(subscription)
    await run.click()
    organisation.open_decision(title="Raise prices?")
    await expect(result).to_contain_text("decisionChanged")

from playwright.async_api import expect

ANSWERS = """query ($id: ID!) { socraticQuestions(decisionId: $id) {
    judgments { revisions { userResponse } } } }"""


async def at_the_questions(visit, organisation):
    decision, _ = organisation.open_decision()
    person = await visit(organisation.link())
    await person.page.goto(f"/decisions/{decision}")
    return person, decision


async def test_a_draft_survives_a_reload_and_is_its_authors_alone(visit, organisation):
    person, decision = await at_the_questions(visit, organisation)
    box = person.cards.first.get_by_label("Your answer")
    await box.fill("Half a thought")
    await person.page.reload()
    await expect(box).to_have_value("Half a thought")

    colleague = organisation.add_user("Ben Okafor", "EXECUTIVE")
    organisation.seat(decision, colleague, "REVIEWER")
    await person.press("Sign out")
    await person.sees("Open the sign-in link")
    await person.sign_in(organisation.link(colleague))
    await person.page.goto(f"/decisions/{decision}")
    await expect(box).to_have_value("")


async def test_an_answer_whose_reply_was_lost_is_stored_once(visit, organisation):
    async def lose_the_reply(route):
        if "CaptureJudgment" in route.request.post_data:
            await route.fetch()
        await route.abort()

    person, decision = await at_the_questions(visit, organisation)
    card = person.cards.first
    await person.write("Your answer", "12 weeks", card)
    await person.page.route("**/graphql", lose_the_reply)
    await person.press("Save answer", card)
    await expect(card.get_by_role("alert")).to_contain_text("cannot be reached")

    await person.page.unroute("**/graphql")
    await person.page.reload()
    await expect(card.get_by_label("Your answer")).to_have_value("12 weeks")
    await person.press("Save answer", card)
    await expect(person.button("Revise my answer")).to_be_visible()
    (judgment,) = organisation.ask(ANSWERS, id=decision)[0]["judgments"]
    assert judgment["revisions"] == [{"userResponse": "12 weeks"}]


async def test_filler_is_refused_in_place_and_an_answer_can_be_revised(visit, organisation):
    person, _ = await at_the_questions(visit, organisation)
    card = person.cards.first
    await person.write("Your answer", "asdf", card)
    await person.press("Save answer", card)
    await expect(card.get_by_role("alert")).to_contain_text("more data")
    await person.inspect()

    await person.write("Your answer", "12 weeks", card)
    await person.page.keyboard.press("Control+Enter")
    await person.press("Revise my answer", card)
    await expect(card.get_by_label("Your answer")).to_be_focused()
    await person.write("Your answer", "14 weeks", card)
    await person.press("Save answer", card)
    await person.sees("1 earlier version", card)


async def test_scenarios_are_revealed_only_to_someone_who_asks(visit, organisation):
    decision, questions = organisation.open_decision()
    organisation.answer(questions, "12 weeks")
    organisation.ask("mutation ($id: ID!) { generateScenarios(decisionId: $id) {id} }", id=decision)
    colleague = await visit(organisation.link(organisation.add_user("Ben Okafor", "EXECUTIVE")))
    reveal = "Ben Okafor first saw the scenarios"

    await colleague.page.goto(f"/decisions/{decision}")
    await expect(colleague.button("Show me scenarios")).to_be_enabled()
    await colleague.follow("Record")
    await colleague.write("Add a comment", "I have not looked yet.")
    await colleague.press("Comment")
    await colleague.sees("Ben Okafor commented")
    await expect(colleague.page.get_by_text(reveal)).to_have_count(0)

    await colleague.follow("Scenarios")
    await expect(colleague.cards).to_have_count(3)
    await colleague.follow("Record")
    await colleague.sees(reveal)


async def test_a_disagreement_is_shown_and_can_be_followed_up(visit, organisation):
    decision, questions = organisation.open_decision()
    colleague_id = organisation.add_user("Ben Okafor", "EXECUTIVE")
    organisation.seat(decision, colleague_id, "REVIEWER")
    organisation.answer(questions, "12 weeks")
    colleague = await visit(organisation.link(colleague_id))
    await colleague.page.goto(f"/decisions/{decision}")
    await colleague.write("Your answer", "30 weeks", colleague.cards.first)
    await colleague.press("Save answer", colleague.cards.first)
    await colleague.sees("Answers differ")

    initiator = await visit(organisation.link())
    await initiator.page.goto(f"/decisions/{decision}")
    await initiator.page.get_by_text("Go deeper").click()
    await initiator.write("Your answer", "Ask the plant manager")
    await initiator.press("Save answer")
    await expect(initiator.button("Revise my answer")).to_have_count(6)


async def test_what_was_missed_while_the_connection_was_lost_appears(visit, organisation):
    decision, questions = organisation.open_decision()
    person = await visit(organisation.link())
    is_down = True

    async def connect(socket):
        if is_down:
            await socket.close(code=1001)
        else:
            socket.connect_to_server()

    await person.page.route_web_socket("**/graphql", connect)
    await person.page.goto(f"/decisions/{decision}")
    await person.sees("Reconnecting")
    organisation.answer(questions, "12 weeks")
    is_down = False
    await expect(person.button("Show me scenarios")).to_be_enabled()
    await expect(person.page.get_by_text("Reconnecting")).to_have_count(0)

from playwright.async_api import expect

from tests.browser.organisation import DOCUMENTS, MARKUP

DROP = """(zone, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "note.txt"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


async def test_a_dropped_file_stays_text_and_its_labels_can_be_corrected(visit, organisation):
    person = await visit(organisation.link())
    await person.follow("Documents")
    await person.page.get_by_label("Add documents").evaluate(DROP, f"A note. {MARKUP}")
    await person.sees("1 document added.")

    row = person.page.get_by_role("listitem")
    await row.get_by_role("button", name="Edit").click()
    await person.write("Title", MARKUP)
    await person.choose("Type", "Board memo")
    await person.write("Date", "2026-03-01")
    await person.write("Domain", "finance")
    await person.inspect()
    await person.press("Save document")
    await expect(row).to_contain_text("financeBoard memo1 Mar 2026")

    await person.press(MARKUP)
    await person.sees(f"A note. {MARKUP}", person.dialog)
    await person.inspect()


async def test_a_folder_loads_without_its_hidden_files_and_is_mapped(visit, organisation, tmp_path):
    (tmp_path / "board").mkdir()
    (tmp_path / ".DS_Store").write_text("Not a document.")
    for source in DOCUMENTS.glob("board-*.md"):
        (tmp_path / "board" / source.name).write_bytes(source.read_bytes())
    person = await visit(organisation.link())
    await person.follow("Concept map")
    await person.follow("Add documents")
    await person.page.locator("[webkitdirectory]").set_input_files(tmp_path)
    await person.sees("2 documents added.")
    await person.sees("board/board-priorities-2027.md")

    await person.follow("Concept map")
    await expect(person.page.get_by_role("img", name="concepts in")).to_be_visible()
    await person.page.get_by_role("region", name="Topics").get_by_role("button").first.click()
    await person.inspect()


async def test_the_highlight_holds_its_place_after_emoji(visit, organisation):
    report = (DOCUMENTS / "supplier-qualification-tessalyn.md").read_text()
    organisation.load("report.md", f"Status {'🟢' * 40}\n\n{report}".encode())
    decision, _ = organisation.open_decision()
    query = """query ($id: ID!) { socraticQuestions(decisionId: $id) {
        contextSnippets { text metadata } } }"""
    cited = [it for each in organisation.ask(query, id=decision) for it in each["contextSnippets"]]
    start, end = cited[0]["metadata"]["quote"]

    person = await visit(organisation.link())
    await person.page.goto(f"/decisions/{decision}")
    await person.page.get_by_role("figure").get_by_role("button").first.click()
    await expect(person.dialog.locator("mark")).to_have_text(cited[0]["text"][start:end])

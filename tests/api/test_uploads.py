import asyncio
import json

import pytest

from sie.documents import formats
from tests.documents.sample_files import Slide, docx, pdf, pptx_deck, xlsx
from tests.support.client import DOCUMENT, Error
from tests.support.samples import MEMO

FORM = {"Content-Type": "multipart/form-data; boundary=B"}
PHRASE = "The kiln runs at full load."


def part(name, value, filename=None):
    file = f'; filename="{filename}"' if filename else ""
    return f'--B\r\nContent-Disposition: form-data; name="{name}"{file}\r\n\r\n{value}\r\n'


FILE, END = part("file", MEMO, "memo.md"), "--B--\r\n"


async def test_curl_loads_a_file_with_its_labels(server, admin, tmp_path):
    (tmp_path / "Zoë's memo.md").write_text(MEMO)
    curl = await asyncio.create_subprocess_exec(
        *("curl", "-sf", "--noproxy", "*", f"{server.url}/documents"),
        *("-H", f"Authorization: Bearer {admin.token}", "-F", "file=@Zoë's memo.md"),
        *("-F", "document_type=Board Memo", "-F", "date=5 March 2024", "-F", "severity=High"),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
    )
    (loaded,) = json.loads((await curl.communicate())[0])["documents"]
    assert await admin.query(DOCUMENT, id=loaded["id"]) == {
        "key": None,
        "path": "Zoë's memo.md",
        "title": "Coating supplier review",
        "documentType": "board_memo",
        "date": "2024-03-05",
        "severity": "high",
        "domain": None,
        "version": 1,
        "withdrawnAt": None,
        "text": MEMO,
    }


async def test_every_kind_of_file_loads_and_becomes_evidence(admin):
    files = {
        "a.pdf": pdf(PHRASE),
        "a.docx": docx(PHRASE),
        "a.pptx": pptx_deck(Slide("Kiln", PHRASE)),
        "a.xlsx": xlsx({"Kiln": [["Note", "Load"], [PHRASE, 100]]}),
        "a.csv": f"Note,Load\n{PHRASE},100\n",
        "a.html": f"<p>{PHRASE}</p>",
        "a.eml": f"Subject: Kiln\nFrom: a@example.com\n\n{PHRASE}\n",
        "a.md": f"# Kiln\n\n{PHRASE}",
        "a.txt": PHRASE,
    }
    for name, content in files.items():
        loaded = await admin.upload(name, content)
        assert PHRASE in (await admin.query(DOCUMENT, id=loaded["id"]))["text"], name
    assert PHRASE in str(await admin.evidence(await admin.open_decision("Buy a second kiln?")))


async def test_a_refusal_names_the_file_and_the_cause_and_the_rest_load(admin, monkeypatch):
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", 2**20)
    refused = {
        "scan.pdf": (pdf(""), "no text"),
        "cut.docx": (docx(PHRASE)[:200], "corrupt"),
        "empty.txt": (b"", "empty"),
        "tool.exe": (b"MZ", "not supported"),
        "big.txt": (b"a" * (2**20 + 1), "larger than 1 MB"),
    }
    files = [("file", (name, content)) for name, (content, _) in refused.items()]
    response = await admin.post("/documents", files=[*files, ("file", ("memo.md", MEMO.encode()))])
    *refusals, memo = response.json()["documents"]
    assert (response.status_code, memo["status"]) == (422, "added")
    for result, (name, (_, cause)) in zip(refusals, refused.items(), strict=True):
        assert result["message"].startswith(f"{name}: ")
        assert cause in result["message"]


@pytest.mark.parametrize(
    "fields",
    [
        {"date": "soon"},
        {"date": "9999-12-31"},
        {"date": "0001-01-01"},
        {"severity": "dire"},
        {"path": "a\0.md"},
        {"key": "a\0"},
        {"document_id": "7"},
        {"key": "feed", "document_id": "00000000-0000-0000-0000-000000000000"},
    ],
    ids=ascii,
)
async def test_a_bad_label_refuses_the_file(admin, fields):
    assert (await admin.try_upload("memo.md", MEMO, **fields)).get("code") == "BAD_USER_INPUT"


FORMS = {
    "no boundary": ({"Content-Type": "multipart/form-data"}, FILE + END),
    "not a form": ({"Content-Type": "application/json"}, "{}"),
    "garbage": (FORM, "garbage"),
    "no disposition": (FORM, "--B\r\nA: b\r\n\r\nx\r\n" + END),
    "cut in the only file": (FORM, FILE[:-20]),
    "cut in the second file": (FORM, FILE + FILE[:-20]),
    "cut in a label": (FORM, FILE + part("domain", "finance")[:-4]),
    "no file": (FORM, part("file", "memo.md") + END),
    "unknown field": (FORM, FILE + part("domian", "finance") + END),
    "repeated field": (FORM, FILE + part("domain", "a") + part("domain", "b") + END),
    "one key for two": (FORM, FILE + FILE + part("key", "feed") + END),
}


@pytest.mark.parametrize(("headers", "content"), FORMS.values(), ids=FORMS)
async def test_a_broken_form_is_refused_whole(admin, app_sql, headers, content):
    response = await admin.post("/documents", headers, content=content)
    assert Error.of(response).code == "BAD_USER_INPUT"
    assert await app_sql.fetchval("SELECT count(*) FROM documents") == 0

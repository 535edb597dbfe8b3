import asyncio
import json
import signal
import socket

import pytest

from sie.documents import formats
from tests.support.process import COMMAND, Installation
from tests.support.samples import MEMO, PFAS

LIST = "{ documents { edges { node { path title documentType date domain version } } } }"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


async def loaded(user):
    return {it["node"]["path"]: it["node"] for it in (await user.query(LIST))["edges"]}


async def test_a_folder_loads_once_and_an_edited_file_replaces_itself(sie, admin, tmp_path):
    ignored = {"docs/.git/a.md": "Hidden", "docs/~$a.docx": "Lock", "docs/logo.png": "Picture"}
    write(tmp_path, {"docs/memo.md": MEMO, "docs/old/memo.md": "Older", **ignored})
    first = await sie("ingest", "docs", "--type", "Board Memo")
    assert (first.status, first.out.splitlines()[-1]) == (0, "2 added")
    assert "docs/logo.png: not a type" in first.out

    write(tmp_path, {"docs/old/memo.md": "Newer"})
    assert (await sie("ingest", "docs", "docs/memo.md")).out.endswith("1 replaced, 1 unchanged\n")
    assert {
        path: (it["version"], it["documentType"]) for path, it in (await loaded(admin)).items()
    } == {"docs/memo.md": (1, "board_memo"), "docs/old/memo.md": (2, "board_memo")}


async def test_a_manifest_labels_the_files_beside_it(sie, admin, tmp_path):
    rows = "path,document_type,date,title,domain\nmemo.md,Incident Report,2024-04-01,Late,Supply\n"
    write(tmp_path, {"docs/memo.md": MEMO, "docs/manifest.csv": rows})
    assert (await sie("ingest", "docs", "--manifest", "docs/manifest.csv")).status == 0
    assert list((await loaded(admin)).values()) == [
        {"path": "memo.md", "title": "Late", "documentType": "incident_report"}
        | {"date": "2024-04-01", "domain": "supply", "version": 1}
    ]


async def test_refused_files_are_named_and_fail_the_command_while_the_rest_load(
    sie, admin, tmp_path, monkeypatch
):
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", 1000)
    write(tmp_path, {"memo.md": MEMO, "bad.pdf": "Not a PDF", "big.txt": "a" * 1001})
    run = await sie("ingest", "bad.pdf", "gone.md", "big.txt", "memo.md")
    assert run.status == 1
    assert {line.split()[1] for line in run.err.splitlines()} == {
        "bad.pdf:",
        "gone.md:",
        "big.txt:",
    }
    assert list(await loaded(admin)) == ["memo.md"]


async def test_ask_prints_five_questions_with_their_sources(sie, demo, monkeypatch):
    defaults = await sie("ask", "Buy a kiln?", "--type", "S&OP")
    assert defaults.out.count("it cites no document") == 5
    monkeypatch.setenv("SIE_TOKEN", demo.admin.token)
    arguments = ("ask", PFAS["title"], "-d", PFAS["description"], "--as-of", "1 December 2026")
    asked, printed = json.loads((await sie(*arguments, "--json")).out), (await sie(*arguments)).out
    assert len(asked) == 5
    assert all(it["ask"] in " ".join(printed.split()) for it in asked)
    assert printed.count("Source: ") == sum(bool(it["premise"]) for it in asked) > 0


@pytest.mark.parametrize(
    ("arguments", "setting", "words"),
    [
        (["ingest"], {}, "No files"),
        (["ingest", "a.md", "b.md", "--key", "feed"], {}, "--key names one"),
        (["ask", "Caf\udce9?"], {}, "not valid JSON"),
        (["ask", "Move?"], {"SIE_TOKEN": ""}, "SIE_TOKEN"),
        (["ask", "Move?"], {"SIE_TOKEN": "“sie_a”"}, "SIE_TOKEN"),
        (["ask", "Move?"], {"SIE_TOKEN": "sie_unknown"}, "valid token"),
    ],
)
async def test_a_mistake_gets_one_plain_line(sie, monkeypatch, arguments, setting, words):
    for name, value in setting.items():
        monkeypatch.setenv(name, value)
    assert words in (await sie(*arguments)).status


async def test_a_server_that_is_down_is_named(sie, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SIE_URL", url := f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert f"No answer from {url}" in (await sie("ask", "Move?")).status


async def test_a_command_that_is_stopped_does_not_report_success(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        environment = Installation(tmp_path).environment(SIE_URL=url, SIE_TOKEN="sie_a")
        command = await asyncio.create_subprocess_exec(COMMAND, "ask", "Move?", env=environment)
        with listener.accept()[0]:
            command.send_signal(signal.SIGTERM)
            assert await command.wait() == 130

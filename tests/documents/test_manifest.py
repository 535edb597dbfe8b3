import csv
import datetime
import io
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sie.documents.manifest import ManifestEntry, read_manifest
from sie.errors import BadInputError

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def read(source: str, encoding: str = "utf-8") -> list[ManifestEntry]:
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "manifest.csv")
        manifest.write_bytes(source.encode(encoding))
        return read_manifest(manifest)


def test_every_column_is_read_and_paths_start_at_the_manifest(tmp_path: Path) -> None:
    manifest = tmp_path / "manifest.csv"
    manifest.write_text(
        "path,document_type,date,title,severity,domain,key,notes\n"
        "docs/a.md,post_mortem,2024-03-25,Outage,high,operations,kiln,mine\nb.md\n"
    )
    date = datetime.date(2024, 3, 25)
    assert read_manifest(manifest) == [
        ManifestEntry(
            tmp_path / "docs/a.md",
            "docs/a.md",
            "post_mortem",
            date,
            "Outage",
            "high",
            "operations",
            "kiln",
        ),
        ManifestEntry(tmp_path / "b.md", "b.md"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "source",
    [
        "```csv\npath,type,date\ndocs/café.md,board_memo,2024-03-25\n```\n",
        "Path;Document Type;DATE\r\ndocs\\café.md;Board Memo;25.03.2024\r\n;;\r\n",
        'Our files, 2024\n\npath, type, date\ndocs/café.md, board-memo, "March 25, 2024"\n',
        "\tdate\tpath\tdocumentType\t\n\t3/25/2024 0:00\tdocs/café.md \tBOARD_MEMO\t\n",
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(source: str, encoding: str) -> None:
    [entry] = read(source, encoding)
    assert (entry.path, entry.document_type) == ("docs/café.md", "board_memo")
    assert entry.date == datetime.date(2024, 3, 25)


def test_one_clear_date_settles_the_order_of_its_column() -> None:
    assert read("path,date\na,01.02.2024\nb,25.03.2024")[0].date == datetime.date(2024, 2, 1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "'path' column"),
        ("name,date\na,2024-01-01", "'path' column"),
        ("path,date\n", "lists no files"),
        ("path,date\n\na,01/02/2024", "manifest.csv: Line 3: .*'01/02/2024' is ambiguous"),
        ("path,date\na,01/02/2024\nb,25/03/2024\nc,03/25/2024", "Line 2: .*ambiguous"),
        ("path,date\n,2024-01-01", "Line 2: .*'2024-01-01' has no path"),
        ("path,title\na,Costs, again", "Line 2: 'again' is in a column with no name"),
        ("path,severty\na,high", "Line 1: .*'severty'.*'severity'"),
        ("path,date,Date\na,,", "Line 1: 'Date' repeats"),
        ('path,title\na,"Open\nb,Two', "Line 2 .*quotation mark"),
        ("path\na\nb\n" + "x" * 200_000, "Line 4 .*overlong"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_manifest_is_refused_with_line_and_value(source: str, message: str) -> None:
    with pytest.raises(BadInputError, match=message):
        read(source)


def test_a_missing_manifest_is_named(tmp_path: Path) -> None:
    with pytest.raises(BadInputError, match=r"absent\.csv"):
        read_manifest(tmp_path / "absent.csv")


@quick
@given(
    st.lists(st.text("aé€ ,;|\"'", min_size=1).map(lambda t: " ".join(t.split())), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_titles_survive_any_separator_and_quoting(
    titles: list[str], separator: str, quoting: int
) -> None:
    writer = csv.writer(file := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([["path", "title"], *(["a.md", title] for title in titles)])
    assert [entry.title or "" for entry in read(file.getvalue())] == titles


@quick
@given(st.text('a1/.,;"\t\r\n \0é'))
def test_any_text_gives_entries_or_a_message(rows: str) -> None:
    with suppress(BadInputError):
        assert all(entry.path for entry in read(f"path,date\n{rows}"))

"""The operator's commands, on installations of their own: receipts, keys, backup and restore."""

import gzip
import json
import subprocess
import tarfile
from pathlib import Path

from sie.embedded import programs, servers
from sie.storage import dumps
from tests.support.client import CAPTURE, EXPORT, GENERATE, QUESTIONS, answer_to
from tests.support.process import Installation, graphql

FIRST_FORMAT = Path(__file__).with_name("first_format")


def succeeds(installation, *arguments):
    done = installation.run(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fails(installation, *arguments):
    done = installation.run(*arguments)
    assert done.returncode, done.stdout
    return done.stdout + done.stderr


def test_a_rollback_is_caught_and_only_a_restore_opens_a_new_epoch(tmp_path):
    home, elsewhere = Installation(tmp_path / "home"), Installation(tmp_path / "elsewhere")
    backup, receipt = tmp_path / "backup.tar", tmp_path / "receipt.json"
    with servers.postgres(home.data_dir) as url:
        token = home.new_tenant("Fictional Ltd")["token"]
        with home.serving() as server, server.client(token) as client:
            (first, second, *_) = graphql(client, GENERATE, input={"title": "Buy a kiln?"})[
                "generateSocraticQuestions"
            ]
            graphql(client, CAPTURE, input=answer_to(first, "Kept"))
            succeeds(home, "backup", backup)
            graphql(client, CAPTURE, input=answer_to(second, "Lost"))
            assert "in use" in fails(home, "restore", backup, "--replace")
        old_key = succeeds(home, "audit", "key").strip()
        new_key = succeeds(home, "audit", "rotate-key").strip()
        receipt.write_text(succeeds(home, "audit", "receipt", first["decisionId"]))
        assert "admin: 2 answers" in succeeds(elsewhere, "verify", receipt, "--key", new_key)
        assert "known key" in fails(elsewhere, "verify", receipt, "--key", old_key)
        assert not elsewhere.data_dir.exists()
        assert "0 of the decisions" in succeeds(home, "audit", "purge", "--yes")
        assert "--dry-run" in fails(home, "audit", "purge")
        succeeds(home, "audit", "verify")

        with tarfile.open(backup) as archive:
            (tmp_path / "database.dump").write_bytes(archive.extractfile("./database.dump").read())
        dumps.restore(programs.installed(), url, tmp_path / "database.dump")
        assert "rolled back" in fails(home, "audit", "verify")
        fails(home, "audit", "receipt", first["decisionId"])

        assert "--replace" in fails(home, "restore", backup)
        assert "is in epoch 2" in succeeds(home, "restore", backup, "--replace")
        text = succeeds(home, "audit", "receipt", first["decisionId"])
        assert ('"Kept"' in text, '"Lost"' in text) == (True, False)
        succeeds(home, "audit", "verify")

    with servers.postgres(elsewhere.data_dir):
        succeeds(elsewhere, "restore", backup)
        assert succeeds(elsewhere, "audit", "key").strip() == old_key
        elsewhere.data_dir.joinpath("audit").rename(tmp_path / "lost")
        assert "SIE_KEY_DIR" in fails(elsewhere, "audit", "verify")
        assert "is in epoch 3" in succeeds(elsewhere, "restore", "--in-place")
        succeeds(elsewhere, "audit", "verify")


def test_a_backup_that_is_cut_short_or_newer_is_refused(tmp_path, settings):
    installation = Installation(tmp_path, {"SIE_DATABASE_URL": settings.database_url})
    about = tmp_path / "backup.json"
    about.write_text(json.dumps({"format": "sie-backup/1", "migrations": ["9999_later"]}))
    with tarfile.open(tmp_path / "newer.tar", "w") as archive:
        archive.add(about, about.name)
    assert "newer release" in fails(installation, "restore", tmp_path / "newer.tar")
    assert "not a whole backup" in fails(installation, "restore", about)
    with tarfile.open(tmp_path / "stray.tar", "w") as archive:
        archive.add(about, "../stray.json")
    assert "which no backup does" in fails(installation, "restore", tmp_path / "stray.tar")
    assert not (tmp_path / "stray.json").exists()


def test_a_database_of_the_first_format_opens_whole_and_verifies(tmp_path):
    """Commit 4be7117 made it, and gave the record in expected.json. All of it is fictional."""
    installation = Installation(tmp_path)
    expected = json.loads((FIRST_FORMAT / "expected.json").read_text("utf-8"))
    with servers.postgres(tmp_path) as url:
        script = gzip.decompress((FIRST_FORMAT / "database.sql.gz").read_bytes())
        load = [programs.installed() / "psql", url, "--set=ON_ERROR_STOP=1"]
        subprocess.run(
            load, input=b"CREATE ROLE sie_app;" + script, check=True, capture_output=True
        )
        assert "not yet signed" in succeeds(installation, "audit", "verify")
        with installation.serving() as server, server.client(expected["token"]) as client:
            assert graphql(client, QUESTIONS, id=expected["id"]) == expected["questions"]
            assert graphql(client, EXPORT, id=expected["id"]) == expected["export"]
        receipt = tmp_path / "receipt.json"
        receipt.write_text(succeeds(installation, "audit", "receipt", expected["id"]))
        key = succeeds(installation, "audit", "key")
        assert "superseded" in succeeds(installation, "verify", receipt, "--key", key)
        succeeds(installation, "audit", "verify")

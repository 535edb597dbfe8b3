import signal
import sys
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer
from pydantic_core import ValidationError
from typer import Argument, Option

from sie.errors import SieError

app = typer.Typer(
    help="Five grounded questions before a high-stakes decision.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _group(name: str, summary: str) -> typer.Typer:
    group = typer.Typer(help=summary, no_args_is_help=True)
    app.add_typer(group, name=name)
    return group


tenant = _group("tenant", "Manage tenants. Works on the database, beside a running server.")
token = _group("token", "Issue tokens. Works on the database, beside a running server.")
link = _group("link", "Issue sign-in links. Works on the database, beside a running server.")
audit = _group("audit", "Check and keep the log. Works on the database and the signing key.")
db = _group("db", "Reach the database.")

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def main() -> None:
    # Like Ctrl-C: the embedded servers are stopped, and unfinished work does not exit with 0.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        app()
    except SieError as error:
        sys.exit(f"Error: {error}")
    except ValidationError as error:
        if error.title != "Settings":
            raise
        first = error.errors()[0]
        setting = str(first["loc"][0]) if first["loc"] else ""
        name = setting and f"{setting if setting.isupper() else f'SIE_{setting.upper()}'}: "
        sys.exit(f"Error: {name}{first['msg'].removeprefix('Value error, ')}.")


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    workers: Annotated[int, Option(min=1, help="How many processes serve requests.")] = 1,
    demo: Annotated[bool, Option("--demo", help="Load a fictional company too.")] = False,
) -> None:
    """Migrate and serve. With no URLs set, PostgreSQL and Redis are started too."""
    from sie.cli import serving

    serving.serve(host, port, workers, demo)


@app.command()
def ingest(
    paths: Annotated[list[Path] | None, Argument(help="Files and folders.")] = None,
    manifest: Annotated[Path | None, Option(help="A CSV of paths and their labels.")] = None,
    key: Annotated[str | None, Option(help="Replace the document with this key.")] = None,
    document_type: Annotated[str | None, Option("--type", help="Such as board_memo.")] = None,
    date: Annotated[str | None, Option(help="When the files were written.")] = None,
    domain: Annotated[str | None, Option(help="Hide them from other domains' Planners.")] = None,
) -> None:
    """Load documents into a running server. Exits with 1 if a file was refused."""
    from sie.cli import ingestion

    labels = {"key": key, "document_type": document_type, "date": date, "domain": domain}
    if not ingestion.ingest(paths or [], manifest, labels):
        raise typer.Exit(1)


@app.command()
def ask(
    title: Annotated[str, Argument(help="The decision, in a line.")],
    description: Annotated[str | None, Option("--description", "-d", help="The situation.")] = None,
    options: Annotated[list[str] | None, Option("--option", "-o", help="Repeat for each.")] = None,
    decision_type: Annotated[str | None, Option("--type", help="Such as pricing.")] = None,
    as_of: Annotated[str | None, Option(help="Ignore documents dated after this day.")] = None,
    as_json: AsJson = False,
) -> None:
    """Open a decision, and print its five questions with their sources."""
    from sie.cli import asking

    asking.ask(title, description, options, decision_type, as_of, as_json)


@app.command()
def doctor() -> None:
    """Check the database, Redis, the models and Cognee. Exits with 1 if something needs fixing."""
    from sie.cli.doctor import examine

    if not examine():
        raise typer.Exit(1)


@app.command()
def verify(
    file: Annotated[Path, Argument(help="A decision's receipt.")],
    key: Annotated[list[str], Option(help="A public key, or a file of them. May be repeated.")],
) -> None:
    """Check a receipt, with no server or database. Exits with 1 if it does not hold."""
    from sie.cli import verifying

    if not verifying.verify(file, key):
        raise typer.Exit(1)


@app.command()
def backup(file: Annotated[Path, Argument(help="The file to write.")]) -> None:
    """Save the database and the signing key. The server may go on running."""
    from sie.cli import backups

    backups.backup(file)


@app.command()
def restore(
    file: Annotated[Path | None, Argument(help="What `sie backup` wrote.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Even over a database in use before.")
    ] = False,
    in_place: Annotated[
        bool,
        Option("--in-place", help="Accept a database restored by other means, or a lost key."),
    ] = False,
) -> None:
    """Restore a backup, and open a new epoch of the audit log. Stop the server first."""
    from sie.cli import backups

    if (file is None) != in_place:
        raise typer.BadParameter("Give either a file or --in-place.")
    if file:
        backups.restore(file, replace)
    else:
        backups.reopen()


@audit.command("verify")
def verify_log(
    key: Annotated[list[str] | None, Option(help="For a machine without the signing key.")] = None,
) -> None:
    """Hold every tenant's log and tables against what was signed. Exits with 1 on a fault."""
    from sie.cli import auditing

    if not auditing.at_desk(lambda desk: auditing.verify(desk, key or [])):
        raise typer.Exit(1)


@audit.command("receipt")
def print_receipt(decision_id: UUID) -> None:
    """Print a decision's whole record, for `sie verify`."""
    from sie.cli import auditing

    auditing.at_desk(lambda desk: auditing.print_receipt(desk, decision_id))


@audit.command("key")
def print_key(
    with_retired: Annotated[bool, Option("--all", help="Earlier ones too.")] = False,
) -> None:
    """Print the public key that checkpoints are signed with."""
    from sie.cli import auditing

    auditing.at_desk(lambda desk: auditing.print_keys(desk, with_retired))


@audit.command("rotate-key")
def rotate_key() -> None:
    """Sign with a new key from now on, and print it. Earlier receipts need the earlier one."""
    from sie.cli import auditing

    auditing.at_desk(auditing.rotate_key)


@audit.command("purge")
def purge(
    dry_run: Annotated[bool, Option("--dry-run", help="List them, and change nothing.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do it. It cannot be undone.")] = False,
) -> None:
    """Erase the questions and answers of decisions past their retention, unless they are held."""
    from sie.cli import auditing

    if dry_run == yes:
        raise typer.BadParameter("Give either --dry-run or --yes.")
    auditing.at_desk(lambda desk: auditing.purge(desk, dry_run))


@tenant.command("create")
def create_tenant(
    name: str,
    admin_email: Annotated[str, Option(help="The first Admin.")],
    as_json: AsJson = False,
) -> None:
    """Create a tenant, and print its first Admin's token."""
    from sie.cli import operating

    operating.create_tenant(name, admin_email, as_json)


@tenant.command("list")
def list_tenants() -> None:
    """Print each tenant's ID and name."""
    from sie.cli import operating

    operating.list_tenants()


@token.command("create")
def create_token(
    tenant_id: UUID, email: Annotated[str, Option(help="The user.")], as_json: AsJson = False
) -> None:
    """Issue a token to a user who has lost theirs."""
    from sie.cli import operating

    operating.create_token(tenant_id, email, as_json)


@link.command("create")
def create_link(
    tenant_id: UUID, email: Annotated[str, Option(help="The user.")], as_json: AsJson = False
) -> None:
    """Print a link that signs a user in to the web client, once."""
    from sie.cli import operating

    operating.create_link(tenant_id, email, as_json)


@db.command("url")
def database_url() -> None:
    """Print the owner's URL, for psql. The embedded database runs while `sie serve` does."""
    from sie.cli import operating

    operating.print_database_url()

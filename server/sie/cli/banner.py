"""What `sie serve` says once it is ready."""

import json
import shlex
from pathlib import Path

from sie.cli.preparing import Prepared
from sie.cli.profile import Profile
from sie.demo.loading import REQUEST


def banner(prepared: Prepared, data_dir: Path, is_first: bool) -> str:
    profile = prepared.profile
    api = [f"The API and its playground are at {profile.url}/graphql"]
    if prepared.own_link:
        api.append(f"`sie ingest` and `sie ask` use your token in {Profile.path(data_dir)}.")
    if is_first:
        api.append(_header("Your organisation", profile.token))
    if prepared.demo_link:
        api.append(_header("The demo", profile.demo_token))
        api += ["", "To ask for the demo's five questions in a terminal:", _curl(profile)]
    return "\n".join(
        ["", *_links(prepared), "", *api, "", "Ctrl-C stops everything. Your data is kept."]
    )


def _links(prepared: Prepared) -> list[str]:
    lines = ["Ready. Open a link to sign in. Each works once.", ""]
    if prepared.demo_link:
        lines.append(f"  Fictional demo     {prepared.demo_link}")
    own = prepared.own_link or "Get a link with `sie tenant list` and `sie link create`."
    return [*lines, f"  Your organisation  {own}"]


def _header(whose: str, token: str | None) -> str:
    return f"{whose}'s header: " + json.dumps({"Authorization": f"Bearer {token}"})


def _curl(profile: Profile) -> str:
    body = json.dumps({"query": " ".join(REQUEST.split())})
    return (
        f"curl {profile.url}/graphql -H 'Authorization: Bearer {profile.demo_token}' "
        f"-H 'Content-Type: application/json' -d {shlex.quote(body)}"
    )

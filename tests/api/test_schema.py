from graphql import build_schema, find_breaking_changes, is_specified_scalar_type

from sie.api.schema import schema
from tests.support.samples import ROOT, shared


def test_the_exported_schema_is_current():
    assert (ROOT / "schema.graphql").read_text() == f"{schema}\n", "Run scripts/export-schema."


def test_everything_has_a_description():
    parts = {}
    for name, kind in build_schema(str(schema)).type_map.items():
        if name.startswith("__") or is_specified_scalar_type(kind):
            continue
        parts[name] = kind
        for member, part in (getattr(kind, "fields", {}) | getattr(kind, "values", {})).items():
            parts[f"{name}.{member}"] = part
            parts |= {f"{name}.{member}({n})": it for n, it in getattr(part, "args", {}).items()}
    assert "Query.decisions(first)" in parts
    assert [name for name, part in parts.items() if not part.description] == []


def test_the_schema_offers_all_of_the_contract():
    contract = build_schema(shared("contract.graphql").read_text())
    changes = find_breaking_changes(contract, build_schema(str(schema)))
    assert [it.description for it in changes] == []

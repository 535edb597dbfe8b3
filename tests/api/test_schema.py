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


def test_what_the_contract_also_has_does_not_break_it():
    contract = build_schema(shared("contract.graphql").read_text())
    changes = find_breaking_changes(contract, build_schema(str(schema)))
    not_yet_built = {"TYPE_REMOVED", "FIELD_REMOVED"}
    assert [it.description for it in changes if it.type.name not in not_yet_built] == []

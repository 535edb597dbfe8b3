import json
from base64 import b64decode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from sie.errors import BadInputError
from sie.proof import merkle, notes
from sie.proof.notes import Checkpoint, ProofError, PublicKey
from tests.support.samples import shared

LEAVES = [merkle.leaf_hash(b"%d" % number) for number in range(70)]
SIZES = st.integers(1, len(LEAVES)).flatmap(lambda n: st.tuples(st.integers(1, n), st.just(n)))


def root(leaves):
    """RFC 6962's own recursive definition."""
    if len(leaves) < 2:
        return leaves[0] if leaves else sha256().digest()
    split = max(2**power for power in range(8) if 2**power < len(leaves))
    return merkle.node_hash(root(leaves[:split]), root(leaves[split:]))


def hashes(path):
    return [root(LEAVES[start:end]) for start, end in path]


def test_the_frontier_gives_each_root():
    tree = merkle.Frontier()
    for size, leaf in enumerate(LEAVES):
        assert tree.root == root(LEAVES[:size])
        tree.append(leaf)


@given(SIZES)
def test_a_proof_holds_for_its_own_leaf_and_sizes_alone(sizes):
    old, new = sizes
    before, after, other = root(LEAVES[:old]), root(LEAVES[:new]), sha256(b"other").digest()
    proof = hashes(merkle.inclusion_path(old - 1, new))
    assert merkle.is_included(LEAVES[old - 1], old - 1, new, proof, after)
    assert not merkle.is_included(other, old - 1, new, proof, after)
    assert not merkle.is_included(LEAVES[old - 1], old, new, proof, after)
    proof = hashes(merkle.consistency_path(old, new))
    assert merkle.is_consistent(old, new, proof, before, after)
    assert not merkle.is_consistent(old, new, proof, other, after)
    assert not merkle.is_consistent(old, new, proof, before, other)


def test_every_public_proof_case_agrees():
    files = sorted(shared("data/merkle-vectors/rfc6962/testdata").rglob("*.json"))
    assert len(files) == 196
    for file in files:
        case = json.loads(file.read_text())
        proof = [b64decode(it) for it in case["proof"] or ()]
        if "leafIdx" in case:
            leaf, top = (b64decode(case[name] or "") for name in ("leafHash", "root"))
            holds = merkle.is_included(leaf, case["leafIdx"], case["treeSize"], proof, top)
        else:
            roots = (b64decode(case[name] or "") for name in ("root1", "root2"))
            holds = merkle.is_consistent(case["size1"], case["size2"], proof, *roots)
        assert holds != case["wantErr"], file


def test_every_public_checkpoint_opens_and_has_our_root():
    folder = shared("data/merkle-vectors")
    key = PublicKey.parse((folder / "SOURCES.txt").read_text().split()[-1])
    log, tree = folder / "checkpoints/testdata/log", merkle.Frontier()
    entries = (log / "tile/entries/000.p/15").read_bytes()
    for size in range(16):
        checkpoint = notes.opened((log / f"checkpoint.{size}").read_text("utf-8"), [key])
        assert (checkpoint.size, checkpoint.root) == (size, tree.root)
        end = 2 + int.from_bytes(entries[:2])
        tree.append(merkle.leaf_hash(entries[2:end]))
        entries = entries[end:]


def test_a_note_opens_only_unaltered_and_with_its_own_key():
    ours, theirs = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
    key, checkpoint = PublicKey.parse(str(notes.public_key(ours))), Checkpoint("log", 7, LEAVES[0])
    note = notes.signed(checkpoint, ours)
    assert notes.opened(note, [key]) == checkpoint
    for forged in (note.replace("\n7\n", "\n8\n"), notes.signed(checkpoint, theirs), ""):
        with pytest.raises(ProofError):
            notes.opened(forged, [key])
    with pytest.raises(BadInputError):
        PublicKey.parse(str(key)[:-8])

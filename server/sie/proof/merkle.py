"""The Merkle tree of RFC 6962. A span is a half-open range of leaves, counted from 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from hashlib import sha256

Span = tuple[int, int]
HASH_BYTES = 32


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\0" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def complete_subtrees(span: Span) -> Iterator[Span]:
    """Those that make up a node of the tree, largest first."""
    start, end = span
    while start < end:
        width = 1 << (end - start).bit_length() - 1
        yield start, start + width
        start += width


def joined(subtree_hashes: Sequence[bytes]) -> bytes:
    if not subtree_hashes:
        return sha256().digest()
    return reduce(lambda right, left: node_hash(left, right), reversed(subtree_hashes))


@dataclass
class Frontier:
    """All that is needed to extend a tree: the hashes of its complete subtrees."""

    size: int = 0
    hashes: list[bytes] = field(default_factory=list)

    @property
    def root(self) -> bytes:
        return joined(self.hashes)

    def append(self, leaf: bytes) -> bytes:
        """The leaf's hash, followed by those of the subtrees that it completes."""
        completed = top = leaf
        self.size += 1
        for _ in range((self.size & -self.size).bit_length() - 1):
            top = node_hash(self.hashes.pop(), top)
            completed += top
        self.hashes.append(top)
        return completed


def inclusion_path(index: int, size: int) -> list[Span]:
    """The siblings of a leaf and of its ancestors, from the bottom up."""
    path, (start, end) = [], (0, size)
    while end - start > 1:
        middle = start + (1 << (end - start - 1).bit_length() - 1)
        path.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return path[::-1]


def consistency_path(old: int, new: int) -> list[Span]:
    """The old tree's last complete subtree, unless that is all of it, and then its siblings."""
    if old == new:
        return []
    start = old - (old & -old)
    above = [it for it in inclusion_path(old - 1, new) if not start <= it[0] < old]
    return [(start, old), *above] if start else above


def is_included(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    path = inclusion_path(index, size)
    if not 0 <= index < size or len(path) != len(proof) or not _are_hashes(leaf, *proof):
        return False
    for (start, _), sibling in zip(path, proof, strict=True):
        leaf = node_hash(sibling, leaf) if start < index else node_hash(leaf, sibling)
    return leaf == root


def is_consistent(
    old: int, new: int, proof: Sequence[bytes], old_root: bytes, new_root: bytes
) -> bool:
    if not 0 < old <= new:
        return False
    path, hashes = consistency_path(old, new), list(proof)
    if len(path) != len(hashes) or not _are_hashes(*hashes):
        return False
    before = after = old_root
    if path and path[0][1] == old:
        before = after = hashes.pop(0)
        path.pop(0)
    for (start, _), sibling in zip(path, hashes, strict=True):
        if start < old:
            before, after = node_hash(sibling, before), node_hash(sibling, after)
        else:
            after = node_hash(after, sibling)
    return (before, after) == (old_root, new_root)


def _are_hashes(*values: bytes) -> bool:
    return all(len(value) == HASH_BYTES for value in values)

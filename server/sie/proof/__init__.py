"""Merkle proofs, signed checkpoints and receipts: all that can be checked with no server."""

"""The Merkle tree of RFC 9162, section 2.1. A subtree is named by the `range` of its leaves."""

from collections.abc import Sequence
from functools import reduce
from hashlib import sha256
from typing import Final

EMPTY_ROOT: Final = sha256().digest()


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\0" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def full_subtrees(leaves: range) -> list[range]:
    """The subtrees that make this one up, each with a power of two of leaves, largest first."""
    found = []
    while leaves:
        size = 1 << (len(leaves).bit_length() - 1)
        found.append(leaves[:size])
        leaves = leaves[size:]
    return found


def joined(hashes: Sequence[bytes]) -> bytes:
    """The hash of a subtree, from those of its `full_subtrees`."""
    if not hashes:
        return EMPTY_ROOT
    return reduce(lambda right, left: node_hash(left, right), reversed(hashes))


class Frontier:
    """The hashes of a tree's `full_subtrees`, which are all that it takes to grow it."""

    def __init__(self, size: int = 0, hashes: Sequence[bytes] = ()) -> None:
        self.size = size
        self._hashes = list(hashes)

    @property
    def root(self) -> bytes:
        return joined(self._hashes)

    def append(self, leaf: bytes) -> list[bytes]:
        """Adds a leaf's hash. Returns those of the subtrees of 1, 2, 4... leaves that it fills."""
        self.size += 1
        filled = [leaf]
        while self.size % (1 << len(filled)) == 0:
            filled.append(node_hash(self._hashes.pop(), filled[-1]))
        self._hashes.append(filled[-1])
        return filled


def inclusion_subtrees(index: int, size: int) -> list[range]:
    """The subtrees whose hashes prove that a tree of this size holds a leaf, lowest first."""
    leaves, beside = range(size), []
    while len(leaves) > 1:
        left, right = _halves(leaves)
        leaves, other = (left, right) if index in left else (right, left)
        beside.append(other)
    return beside[::-1]


def consistency_subtrees(old_size: int, size: int) -> list[range]:
    """The subtrees whose hashes prove that a tree begins with an older one, lowest first."""
    if old_size == 0:
        return []
    leaves, beside = range(size), []
    while leaves.stop != old_size:
        left, right = _halves(leaves)
        leaves, other = (left, right) if old_size <= left.stop else (right, left)
        beside.append(other)
    if leaves.start:  # otherwise it is the older tree, whose root the verifier has
        beside.append(leaves)
    return beside[::-1]


def proves_inclusion(
    path: Sequence[bytes], leaf: bytes, index: int, size: int, root: bytes
) -> bool:
    if not 0 <= index < size or len(path) != len(subtrees := inclusion_subtrees(index, size)):
        return False
    for subtree, other in zip(subtrees, path, strict=True):
        leaf = node_hash(other, leaf) if subtree.start < index else node_hash(leaf, other)
    return leaf == root


def proves_consistency(
    path: Sequence[bytes], old_size: int, old_root: bytes, size: int, root: bytes
) -> bool:
    if old_size > size or len(path) != len(subtrees := consistency_subtrees(old_size, size)):
        return False
    if old_size == 0:
        return old_root == EMPTY_ROOT and (size > 0 or root == EMPTY_ROOT)
    steps = list(zip(subtrees, path, strict=True))
    old = new = steps.pop(0)[1] if steps and subtrees[0].stop == old_size else old_root
    for subtree, other in steps:
        if subtree.start < old_size:
            old, new = node_hash(other, old), node_hash(other, new)
        else:
            new = node_hash(new, other)
    return (old, new) == (old_root, root)


def _halves(leaves: range) -> tuple[range, range]:
    split = 1 << ((len(leaves) - 1).bit_length() - 1)
    return leaves[:split], leaves[split:]

import pytest

from domain.proofs import merkle
from domain.proofs.merkle import EMPTY_ROOT, proves_consistency
from tests.support.merkle import path, proof, tree_hash

DATA = [bytes([number]) for number in range(35)]
OTHER = bytes(32)


def hashes(subtrees):
    return [tree_hash(DATA[each.start : each.stop]) for each in subtrees]


def spoilt(hashes):
    yield [*hashes, OTHER]
    for index in range(len(hashes)):
        yield hashes[:index] + hashes[index + 1 :]
        yield [*hashes[:index], OTHER, *hashes[index + 1 :]]


def test_a_frontier_grows_as_the_rfc_defines_the_tree():
    frontier = merkle.Frontier()
    assert frontier.root == tree_hash([])
    for size, data in enumerate(DATA, start=1):
        filled = frontier.append(merkle.leaf_hash(data))
        assert frontier.root == tree_hash(DATA[:size])
        assert filled == [tree_hash(DATA[size - 2**k : size]) for k in range(6) if size % 2**k == 0]


@pytest.mark.parametrize("size", [*range(1, 18), 32, 33, 35])
def test_proofs_are_the_rfcs_and_no_other_passes(size):
    tree, root = DATA[:size], tree_hash(DATA[:size])
    for index in range(size):
        leaf, true = merkle.leaf_hash(tree[index]), path(index, tree)
        assert hashes(merkle.inclusion_subtrees(index, size)) == true
        assert merkle.proves_inclusion(true, leaf, index, size, root)
        assert not merkle.proves_inclusion(true, leaf, index + 1, size, root)
        assert not merkle.proves_inclusion(true, OTHER, index, size, root)
        assert not any(merkle.proves_inclusion(p, leaf, index, size, root) for p in spoilt(true))
    for old in range(size + 1):
        old_root, true = tree_hash(tree[:old]), proof(old, tree) if old else []
        assert hashes(merkle.consistency_subtrees(old, size)) == true
        assert merkle.proves_consistency(true, old, old_root, size, root)
        assert not merkle.proves_consistency(true, old, OTHER, size, root)
        assert not (old and merkle.proves_consistency(true, old, old_root, size, OTHER))
        assert not any(
            merkle.proves_consistency(p, old, old_root, size, root) for p in spoilt(true)
        )
    assert not merkle.proves_consistency([], size + 1, root, size, root)


def test_an_empty_tree_has_only_one_root():
    assert proves_consistency([], 0, EMPTY_ROOT, 0, EMPTY_ROOT)
    assert not proves_consistency([], 0, EMPTY_ROOT, 0, bytes(32))
    assert not proves_consistency([], 0, bytes(32), 0, bytes(32))

"""RFC 9162's recursive definitions, with none of the product's code."""

import base64
import json
from hashlib import sha256


def split(count):
    k = 1
    while 2 * k < count:
        k *= 2
    return k


def tree_hash(data):
    if len(data) < 2:
        return sha256(b"\x00" + data[0] if data else b"").digest()
    k = split(len(data))
    return sha256(b"\x01" + tree_hash(data[:k]) + tree_hash(data[k:])).digest()


def path(m, data):
    if len(data) == 1:
        return []
    k = split(len(data))
    if m < k:
        return [*path(m, data[:k]), tree_hash(data[k:])]
    return [*path(m - k, data[k:]), tree_hash(data[:k])]


def proof(m, data, is_whole=True):
    if m == len(data):
        return [] if is_whole else [tree_hash(data)]
    k = split(len(data))
    if m <= k:
        return [*proof(m, data[:k], is_whole), tree_hash(data[k:])]
    return [*proof(m - k, data[k:], False), tree_hash(data[:k])]


def leaf_data(matches):
    """Of matches that were played through the domain."""
    return [f"{each.id} {each.match.head}".encode() for each in matches]


def checkpoint(server):
    return server.anonymous().query("{ checkpoint { logId size root signed } }")["checkpoint"]


def receipt(server, match_id):
    return server.anonymous().match(match_id, "receipt")["receipt"]


def part_of(signed, index=1):
    """A JWS's payload, or its header."""
    return json.loads(base64.urlsafe_b64decode(signed.split(".")[index] + "=="))

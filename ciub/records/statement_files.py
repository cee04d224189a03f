"""Reading keys and signed statements from files."""

from ciub.records.small_files import UnreadableFile, read_small_file, read_small_text
from infra.proofs.signatures import Keys, is_checkpoint, public_keys_in, signed_texts_in


def read_keys(name: str) -> Keys:
    if keys := public_keys_in(read_small_file(name)):
        return keys
    why = "holds no Ed25519 key as valid JSON; save a server's /.well-known/jwks.json"
    raise UnreadableFile(name, why)


def read_signed_texts(name: str) -> list[str]:
    if texts := signed_texts_in(read_small_text(name)):
        return texts
    raise UnreadableFile(name, "holds no signed statement: a line that begins with eyJ")


def read_checkpoints(name: str) -> list[str]:
    if texts := [text for text in signed_texts_in(read_small_text(name)) if is_checkpoint(text)]:
        return texts
    raise UnreadableFile(name, "holds no signed checkpoint, such as ciub audit --server prints")

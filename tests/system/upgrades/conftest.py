import pytest

from tests.support.release import RELEASES, check_out_release


@pytest.fixture(scope="package")
def releases(tmp_path_factory):
    """The command that runs each release."""
    return {name: check_out_release(tmp_path_factory.mktemp(name), name) for name in RELEASES}

"""Each kind of fault once, under load on two replicas. `make faults` runs for longer."""

import pytest

from tests.system.faults.faults import KINDS
from tests.system.faults.run import run


@pytest.mark.timeout(400)
def test_nothing_acknowledged_is_lost_or_doubled(tmp_path):
    assert len(run(tmp_path, seed=0, count=len(KINDS))) == len(KINDS)

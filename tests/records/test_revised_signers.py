"""Who signs a revision of a signed record."""

import datetime

import pytest

from cutline.core.records.details import Details, Signatory
from cutline.core.records.writing import Writing

DAY = datetime.date(2025, 3, 1)


@pytest.mark.parametrize(
    ("earlier", "signer"),
    [(Signatory("First chair"), "Second chair"), (Signatory("Lead", "Lab"), "Lead")],
)
def test_one_who_signed_only_as_the_decider_gives_way_to_the_next(earlier, signer):
    details = Details(decided_by="First chair", signatories=(earlier,), replaces="a" * 64)
    signed = Writing(details=details).edited(decided_by="Second chair").signed_on(DAY)
    assert [(x.name, x.date) for x in signed.details.signatories] == [(signer, DAY)]

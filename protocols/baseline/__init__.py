"""One-seat protocols, which a study compares with deliberation."""

from naysay.protocols.baseline.audit import Audit
from naysay.protocols.baseline.matched import Matched
from naysay.protocols.baseline.single import Single

SINGLE, MATCHED, AUDIT = Single(), Matched(), Audit()

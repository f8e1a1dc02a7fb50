"""One model on its own: the protocols that a study sets deliberation against."""

from naysay.protocols.baseline.audit import Audit
from naysay.protocols.baseline.matched import Matched
from naysay.protocols.baseline.single import Single

SINGLE, MATCHED, AUDIT = Single(), Matched(), Audit()

"""What can be found wrong in a draft with no model."""

from naysay.draft_checks.findings import DraftFinding, DraftResult
from naysay.draft_checks.run import check_files, check_literature, check_sources

__all__ = ["DraftFinding", "DraftResult", "check_files", "check_literature", "check_sources"]

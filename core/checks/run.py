"""Running a check of any kind."""

from collections.abc import Sequence

from naysay.checks.arithmetic import check_arithmetic
from naysay.checks.code import check_code
from naysay.checks.quotes import check_quote
from naysay.config.models import Sandbox
from naysay.session.state.items import Check
from naysay.session.values import CheckResult, Source
from naysay.text import one_line


def run_check(
    check: Check, sources: Sequence[Source], sandbox: Sandbox, unsafe: bool, for_reader: bool = False
) -> CheckResult:
    """Blocks, and never raises. `unsafe` lets code run unapproved where there is no sandbox."""
    try:
        if check.kind == "arithmetic":
            return check_arithmetic(check.body, check.against)
        if check.kind == "quote":
            return check_quote(check.body, check.against, sources, for_reader)
        return check_code(check, sources, sandbox, unsafe)
    except Exception as error:  # The body is a model's text, and no text may end a session.
        return CheckResult("not_run", one_line(f"The check hit a fault: {type(error).__name__}: {error}"))

"""The command line, as tests call it."""

import sys

from click.testing import CliRunner

from naysay.cli.main import cli

# For a process of its own, which can be killed or measured.
NAYSAY = [sys.executable, "-m", "naysay"]


def naysay(*arguments):
    """In this process. Its errors are raised."""
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)

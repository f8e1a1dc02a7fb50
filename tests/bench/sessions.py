"""Running the installed command on seats at a loopback server, apart from the user's own files."""

from pathlib import Path

# `session_spec` turns these off for tests. None leaves each to the default that a user gets.
DEFAULTS = {"opening": None, "second_reader": None}


def apart(folder):
    return {"NAYSAY_DB": f"{folder}/bench.db", "NAYSAY_CONFIG": str(folder), "NAYSAY_DISCOVER": "0"}


def session_file(folder, url, seats):
    listed = ", ".join(f'{{ model = "compat/m{number}", base_url = "{url}/v1" }}' for number in range(seats))
    path = Path(folder, "session.toml")
    path.write_text(f'question = "Did the cameras cut crashes?"\nseats = [{listed}]')
    return str(path)

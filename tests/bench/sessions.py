"""Running the installed command on seats at a loopback server, apart from the user's own files."""

from pathlib import Path


def apart(folder):
    return {"NAYSAY_DB": f"{folder}/bench.db", "NAYSAY_CONFIG": str(folder), "NAYSAY_DISCOVER": "0"}


def session_file(folder, url, seats, settings=""):
    listed = ", ".join(f'{{ model = "compat/m{number}", base_url = "{url}/v1" }}' for number in range(seats))
    path = Path(folder, "session.toml")
    path.write_text(f'question = "Did the cameras cut crashes?"\nseats = [{listed}]\n{settings}')
    return str(path)

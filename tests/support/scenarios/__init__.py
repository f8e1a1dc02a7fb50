"""One short, whole session of each protocol, for the tests that hold for them all.

A module here offers `spec(folder)`, a `SessionSpec` whose files it may write into that folder, and
`respond(asked)` for `Seats`, which depends on `asked` alone. It must finish under the `approve` policy.
"""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]


def scenario(name):
    return importlib.import_module(f"{__name__}.{name}")

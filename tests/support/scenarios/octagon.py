"""An Octagon with a hub, a reply that has to be asked for again, and a dispute."""

from support.octagon import assembly, octagon_spec

respond = assembly(forgetful="B")


def spec(folder):
    return octagon_spec(seats=2, withheld=["night shift workers"])

"""Installing a protocol plugin for one test."""


def install(folder, monkeypatch, **entry_points):
    """Write the metadata that installing a package with these protocols would write."""
    name = "_".join(entry_points)
    metadata = folder / "site" / f"{name}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    lines = "".join(f"{name} = {target}\n" for name, target in entry_points.items())
    (metadata / "entry_points.txt").write_text(f"[naysay.protocols]\n{lines}")
    monkeypatch.syspath_prepend(metadata.parent)

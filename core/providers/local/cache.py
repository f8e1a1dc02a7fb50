"""Where the built-in models and their server are kept, and what is there so far."""

import re
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from naysay.paths import cache_folder
from naysay.providers.local.pinned_models import QUANTISATION, PinnedModel

OLLAMA_VERSION = "0.24"


@dataclass(frozen=True)
class Cache:
    root: Path = field(default_factory=lambda: cache_folder().expanduser().absolute())

    @property
    def runtime(self) -> Path:
        return self.root / f"ollama-{OLLAMA_VERSION}"

    @property
    def runtime_stamp(self) -> Path:
        """Written last, so that an install that was cut short is done again."""
        return self.runtime / "installed"

    @property
    def ollama(self) -> Path:
        if sys.platform == "win32":
            return next(self.runtime.rglob("ollama.exe"), self.runtime / "ollama.exe")
        return self.runtime / "bin" / "ollama"

    @property
    def models(self) -> Path:
        return self.root / "models"

    def downloads(self, size: PinnedModel) -> Path:
        return self.root / "downloads" / size.name

    def blob(self, sha256: str) -> Path:
        return self.models / "blobs" / f"sha256-{sha256}"

    def has_runtime(self) -> bool:
        return self.runtime_stamp.exists() and self.ollama.exists()

    def has(self, size: PinnedModel) -> bool:
        blobs = self._blobs_named(f"*/*/{size.model}/{QUANTISATION}")
        return bool(blobs) and all(blob.exists() for blob in blobs)

    def tidy(self, size: PinnedModel) -> None:
        """Remove what importing `size` needed. No other import may be under way."""
        shutil.rmtree(self.downloads(size), ignore_errors=True)
        for blob in set(self.models.glob("blobs/*")) - self._blobs_named("*/*/*/*"):
            blob.unlink(missing_ok=True)
        for left in self.models.glob("ollama-safetensors*"):
            shutil.rmtree(left, ignore_errors=True)

    def _blobs_named(self, manifests: str) -> set[Path]:
        return {
            self.blob(sha256)
            for manifest in (self.models / "manifests").glob(manifests)
            for sha256 in re.findall(r'"digest":\s*"sha256:(\w+)"', manifest.read_text("utf-8", "replace"))
        }

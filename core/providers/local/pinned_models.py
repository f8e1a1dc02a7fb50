"""The built-in models, pinned to a revision and to the checksum of each file."""

from dataclasses import dataclass

LAB = "huggingface"
# The models allow 8,192 tokens, but on a CPU the prompt takes most of a call's time.
CONTEXT = 3072
MAX_TOKENS = 320
QUANTISATION = "q8_0"


@dataclass(frozen=True)
class File:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class PinnedModel:
    name: str
    model: str
    good_for: str
    revision: str
    files: tuple[File, ...]

    @property
    def repository(self) -> str:
        return f"HuggingFaceTB/{self.model}"

    @property
    def served_as(self) -> str:
        return f"{self.model}:{QUANTISATION}"

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def download(self) -> str:
        return f"{self.download_bytes / 1e9:.1f} GB"


_TOKENIZER = (
    File("generation_config.json", 132, "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013"),
    File("special_tokens_map.json", 655, "2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52"),
    File("tokenizer.json", 2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
    File("tokenizer_config.json", 3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
)
_CONFIG, _WEIGHTS = "config.json", "model.safetensors"

# By the name that follows `local/`.
SIZES = {
    "tiny": PinnedModel(
        "tiny",
        "SmolLM2-135M-Instruct",
        "testing the set-up",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        (
            *_TOKENIZER,
            File(_CONFIG, 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
            File(_WEIGHTS, 269060552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
        ),
    ),
    "small": PinnedModel(
        "small",
        "SmolLM2-360M-Instruct",
        "a first look",
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        (
            *_TOKENIZER,
            File(_CONFIG, 846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"),
            File(_WEIGHTS, 723674912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
        ),
    ),
    "medium": PinnedModel(
        "medium",
        "SmolLM2-1.7B-Instruct",
        "simple arguments, slowly",
        "31b70e2e869a7173562077fd711b654946d38674",
        (
            *_TOKENIZER,
            File(_CONFIG, 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
            File(_WEIGHTS, 3422777952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
        ),
    ),
}

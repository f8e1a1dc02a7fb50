"""The built-in models, pinned to a revision and to the checksum of each file."""

from dataclasses import dataclass

LAB = "huggingface"
QUANTISATION = "q8_0"
# The one that can reason and call tools.
RECOMMENDED = "large"
_WORDS_PER_TOKEN = 0.75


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
    # Reply tokens a second on one core of a recent CPU, roughly.
    speed: int
    # Less than the models allow, since on a CPU the prompt takes most of a call's time.
    context: int = 3072
    max_tokens: int = 320
    # Ollama cannot import its weights, so naysay converts them first.
    needs_conversion: bool = False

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

    @property
    def likely_speed(self) -> str:
        return f"about {round(self.speed * _WORDS_PER_TOKEN)} words a second"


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
        speed=76,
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
        speed=28,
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
        speed=9,
    ),
    "large": PinnedModel(
        "large",
        "SmolLM3-3B",
        "reasoning and tools, slowly",
        "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        (
            File(_CONFIG, 1915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
            File(
                "chat_template.jinja",
                5572,
                "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39",
            ),
            File(
                "tokenizer.json", 17208819, "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"
            ),
            File(
                "tokenizer_config.json",
                50387,
                "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be",
            ),
            File(
                "model-00001-of-00002.safetensors",
                4966315264,
                "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
            ),
            File(
                "model-00002-of-00002.safetensors",
                1183919744,
                "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
            ),
        ),
        speed=5,
        context=16_384,
        max_tokens=600,
        needs_conversion=True,
    ),
}

"""The experiments on synthetic graphs: planted contention must be found, and shuffled labels must not."""

from dataclasses import dataclass
from statistics import fmean

from naysay.protocols.claims.experiments.hypotheses import foresight, order, reliability
from naysay.protocols.claims.experiments.measurement import Measurement
from naysay.protocols.claims.experiments.synthetic import planted
from naysay.protocols.claims.hashes import Fingerprint

SHUFFLES = 20
_EXPERIMENTS = {"1": (foresight, 0.5), "2": (reliability, 0.0), "3": (order, 0.5)}


@dataclass(frozen=True)
class Control:
    planted: Measurement
    # The mean over the shuffles that gave a score, of which there were `shuffles`.
    shuffled: float | None
    shuffles: int
    chance: float


def controls(seed: int, fingerprint: Fingerprint) -> dict[str, Control]:
    graph, shuffled = planted(seed), [planted(seed, shuffle) for shuffle in range(SHUFFLES)]
    found = {}
    for name, (experiment, chance) in _EXPERIMENTS.items():
        scores = [score for each in shuffled if (score := experiment(each, fingerprint).value) is not None]
        found[name] = Control(
            experiment(graph, fingerprint), fmean(scores) if scores else None, len(scores), chance
        )
    return found

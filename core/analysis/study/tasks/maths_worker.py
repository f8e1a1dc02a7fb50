"""A program that reads a key and an answer from each line, as JSON, and prints math-verify's verdict."""

import json
import sys
from dataclasses import replace


def main() -> None:
    from math_verify import LatexExtractionConfig, parse, verify

    config = LatexExtractionConfig()
    # Its list of units has single letters, so it would read 2\pi h as 2\pi.
    config = replace(config, normalization_config=replace(config.normalization_config, units=False))
    for line in sys.stdin:
        key, answer = (
            parse(f"${text}$", [config], fallback_mode="no_fallback", extraction_mode="first_match")
            for text in json.loads(line)
        )
        print(verify(key, answer, float_rounding=9), flush=True)


if __name__ == "__main__":
    main()

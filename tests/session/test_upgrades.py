import gzip
import json
from pathlib import Path
from random import Random

import pytest

from naysay.session.parts import TAGS
from naysay.store.codec import Stored, decode

GOLDEN = Path(__file__).parents[1] / "store/golden"


def upgraded(kind, data):
    return decode(Stored(1, 1, 0.0, kind, 1, json.dumps(data))).event


def upgraded_prompt(**prompt):
    call = {"id": "A1", "turn": "T1", "purpose": "prose", "model": "m", "prompt": prompt}
    return upgraded("call_started", call).prompt


@pytest.mark.parametrize("name", ["a2acw", "claims", "octagon", "panel", "review"])
def test_format_1_prompts_and_replies_read_to_the_byte(name):
    lines = gzip.decompress((GOLDEN / f"format-1-{name}.jsonl.gz").read_bytes()).split(b"\n")
    compared = 0
    for line in map(json.loads, filter(None, lines)):
        old = line.get("data", {})
        if line.get("kind") in ("turn_requested", "call_started") and old["prompt"]:
            prompt = upgraded(line["kind"], old).prompt
            assert (prompt.system, prompt.user) == (old["prompt"]["system"], old["prompt"]["user"])
            assert prompt.messages[-1].parts[0].kind == "question"
            compared += 1
        elif line.get("kind") == "call_ended":
            reply = upgraded("call_ended", old).reply
            assert (reply.text, reply.reasoning) == (old["reply"]["text"], old["reply"]["reasoning"])
    assert compared > 3


def test_an_old_prompts_blocks_get_their_origins():
    start = '<question>\nWhy?\n</question>\n\n<source name="a.md" role="evidence">[withheld]</source>\n\n'
    rest = '<note id="N1" by="me">\nMind.\n</note>\n\nRead:\n<peer label="seat A">\n\n</peer>\nGo.'
    prompt = upgraded_prompt(system="", user=start + rest, stable=len(start))
    assert [(part.kind, part.ref or part.name, part.text, part.stable) for part in prompt.parts] == [
        ("question", "", "Why?", False),
        ("source", "a.md", "[withheld]", True),
        ("note", "N1", "Mind.", False),
        ("text", "", "Read:\n", False),
        ("peer", "seat A", "", False),
        ("text", "", "Go.", False),
    ]


def test_any_old_prompt_keeps_its_bytes():
    random = Random(1)
    tags = [tag for name in TAGS.split("|") for tag in (f"<{name}>", f'<{name} id="x">', f"</{name}>")]
    for _ in range(300):
        system, user = ("".join(random.choices([*tags, "\n", "\n", " é", "<"], k=k)) for k in (1, 25))
        prompt = upgraded_prompt(system=system, user=user, stable=random.randrange(40))
        assert (prompt.system, prompt.user, prompt.text) == (system, user, f"{system}\n\n{user}".strip())

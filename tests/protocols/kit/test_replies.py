import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.protocols.a2acw.records import Exchange, Proposal
from naysay.protocols.kit.records import record_spec
from naysay.protocols.kit.replies import split_reply

RECORD = '{"upheld": "claim"}'


@pytest.mark.parametrize(
    ("reply", "prose"),
    [
        (f"Hello!\n```json\n{RECORD}\n```", "Hello!"),
        (f"Hello!\n```\n{RECORD}\n```\nBye.", "Hello!\n\nBye."),
        (f"Hello!\n```JSON {RECORD}", "Hello!"),
        (f"Hello! {RECORD}", "Hello!"),
        (RECORD, ""),
        (f'Hello!\n```json\n{{"record": {RECORD}}}\n```', "Hello!"),
        ('```json\n{"upheld": "claim", // sure\n}\n```', ""),
        ('```json\n{"Upheld": "**Claim**", "reason": null, "extra": [1,],}\n```', ""),
        (f'```python\nx = {{"a": 1}}\n```\n```json\n{RECORD}\n```', '```python\nx = {"a": 1}\n```'),
        (f'```json\n{RECORD}\n```\nAs in {{"upheld": "challenge"}}', 'As in {"upheld": "challenge"}'),
    ],
)
def test_a_record_is_read_however_it_is_wrapped(reply, prose):
    assert split_reply(reply, Proposal)[:2] == (prose, {"upheld": "claim"})


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Only prose.", "no JSON block"),
        ('```json\n{"reason": "x"}\n```', "upheld: field required"),
        ('```json\n{"upheld": "both"}\n```', "upheld: input should be"),
        ('```json\n{"upheld": "claim"', "not closed"),
        ('```json\n{"upheld": NaN}\n```', "NaN"),
        ('```json\n{"upheld": "claim", "x": ' + "[" * 64 + "]" * 64 + "}\n```", "limit of 64"),
        (f'```json\n{RECORD}\n```\nNo, wait:\n```json\n{{"upheld": chall}}\n```', "not valid"),
    ],
)
def test_a_missing_verdict_is_an_error_and_never_a_default(reply, fault):
    split = split_reply(reply, Proposal)
    assert split.record is None
    assert fault in split.fault


def test_code_fences_and_half_surrogates_inside_a_record_are_kept_safe():
    split = split_reply('```json\n{"upheld": "claim", "reason": "``` } \\ud800"}\n```', Proposal)
    assert split.record["reason"] == "``` } \ufffd"


@given(
    st.lists(
        st.sampled_from(["{", "}", "[", "]", '"', "```", "json", "\n", '"claims"', ":", ",", "\\", "x", "1"])
    )
)
def test_no_reply_breaks_the_reader(pieces):
    split = split_reply("".join(pieces), Exchange)
    assert (split.record is None) == bool(split.fault)


def test_the_schema_is_closed_and_offers_only_ids_that_exist():
    spec = record_spec(
        Exchange, {"challenges.target": ["C1"], "replies.challenge": []}, ["conclude"], compact=True
    )
    fields = spec.schema["properties"]
    assert fields["challenges"]["items"]["properties"]["target"]["enum"] == ["C1"]
    assert fields["challenges"]["items"]["required"] == ["target", "problem", "evidence"]
    assert not {"replies", "conclude"} & fields.keys()
    assert "$ref" not in str(spec.schema)
    assert '"target": "C1"' in spec.instruction


def test_text_may_come_as_a_list_and_its_absence_as_false():
    reply = """{"claims": [{"text": "It fell.", "confidence": "low", "quote": false}],
                "challenges": [{"target": "C1", "evidence": ["One.", "Two."]}]}"""
    assert split_reply(reply, Exchange).record == {
        "claims": [{"text": "It fell.", "confidence": "low"}],
        "challenges": [{"target": "C1", "evidence": "One.\nTwo."}],
    }

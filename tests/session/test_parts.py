from dataclasses import replace

from naysay.session import events as e
from naysay.session.parts import Message, Part
from naysay.session.values import Prompt, Reply
from naysay.store.codec import decode, encode

THOUGHT = Part("reasoning", "Add it up.", opaque={"signature": "c2ln", "more": [1, None]})
CALL = Part("tool_call", '{"code": "1 + 1"}', name="run_python", call_id="call_1")


def stored_and_read(event):
    return decode(encode(e.Logged(1, 1, 0.0, event))).event


def test_a_replys_text_is_its_prose_alone():
    reply = Reply("stop", parts=[THOUGHT, Part("text", "Let me "), Part("text", "see."), CALL])
    assert (reply.text, reply.reasoning) == ("Let me see.", "Add it up.")
    assert replace(reply, ending="cut").parts == reply.parts
    assert stored_and_read(e.CallEnded(id="A1", reply=reply)).reply == reply


def test_a_prompt_holds_images_and_tool_rounds():
    prompt = Prompt(
        messages=[
            Message("user", (Part("text", "Sum it."), Part("image", media_type="image/png", data="aGk="))),
            Message("assistant", (THOUGHT, CALL)),
            Message("tool", (Part("tool_result", "2", ref="U1", call_id="call_1"),)),
        ]
    )
    call = e.CallStarted(id="A2", turn="T1", purpose="prose", model="m", prompt=prompt)
    assert stored_and_read(call).prompt == prompt

"""A real Ollama, through its own dialect and through OpenAI's."""

import pytest

from naysay.config.models import SeatSpec
from naysay.providers.base import Host
from naysay.providers.local.models import LocalModels
from naysay.session.values import Prompt
from support.calls import ask

pytestmark = pytest.mark.local_model


async def agree(question):
    return True


async def test_both_dialects_read_the_same_reply_and_a_long_prompt_is_refused(gateway):
    models, tiny = LocalModels(), SeatSpec(model="local/tiny", max_tokens=4, temperature=0, context=512)
    try:
        await models.prepare([tiny], Host(agree))
        native = models.route(tiny)
        address = {"model": f"compat/{native.model_id}", "base_url": f"{native.base_url}/v1"}
        counting = Prompt("", "Count from one to twenty.")
        first = await ask(gateway, native, counting)
        overflow = await ask(gateway, native, Prompt("", "word " * 900))
        second = await ask(gateway, tiny.model_copy(update=address), counting)
    finally:
        await models.aclose()
    assert (first.ending, first.usage.output_tokens, bool(first.text)) == ("length", 4, True)
    assert (second.ending, second.usage, second.text) == (first.ending, first.usage, first.text)
    assert overflow.fault.kind == "overflow"

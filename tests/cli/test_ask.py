from support.commands import naysay
from support.servers import Fail, ModelServer


def test_ask_prints_the_answers_alone_and_the_exit_line_names_the_export(monkeypatch):
    with ModelServer(lambda call: "FINAL: no") as server:
        monkeypatch.setenv("COMPAT_BASE_URL", f"{server.url}/v1")
        ran = naysay("run", "--protocol", "single", "--question", "Is 91 prime?", "--seat", "compat/m")
        assert ran.exit_code == 0 and "naysay export " in ran.stderr
        server.respond = lambda call: "It is 7 times 13."
        asked = naysay("ask", "last", "Why not?")
        assert asked.exit_code == 0 and "FINAL: no" in server.calls[-1].prompt
        assert "It is 7 times 13." in asked.stdout and "Is 91 prime?" not in asked.stdout
        server.respond = lambda call: Fail(400, "Out of order")
        failed = naysay("ask", "last", "Sure?")
        assert failed.exit_code == 1 and "Out of order" in failed.stdout
    shown = naysay("show", "last").stdout
    assert all(words in shown for words in ("Follow-up questions", "Why not?", "It is 7 times 13.", "Sure?"))

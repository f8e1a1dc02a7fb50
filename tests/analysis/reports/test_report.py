from itertools import combinations
from xml.etree import ElementTree

from naysay.analysis.reports.report import report
from naysay.config.models import SeatSpec
from naysay.documents.markdown import to_markdown
from naysay.documents.model import Figure, Heading, Table
from naysay.session import events as e
from naysay.session.values import GaugeReading
from naysay.store.codec import encode
from naysay.store.recording import checked
from support.logs import Log


def report_of(log):
    return report(checked("s1", list(map(encode, log.log))))


def test_seats_that_did_not_answer_come_first():
    log = Log().turn("No.").commit(e.SeatTaken(letter="C", spec=SeatSpec(model="compat/cedar")))
    log.commit(e.TurnEnded(id=log.ask("C"), outcome="failed", reason="no funds"))
    log.commit(e.SeatBenched(letter="B", reason="its key was refused"))
    assert report_of(log)[1].text.split("\n") == [
        "1 of 3 answered.",
        "B (birch) sits out: its key was refused.",
        "C (cedar) gave no usable reply: no funds.",
    ]


def test_a_protocols_own_count_of_answers_is_the_one_that_leads():
    log = Log(protocol="delphi").turn("No.").turn("No.", seat="B")
    assert (
        report_of(log.commit(e.ResultRecorded(result={"answered": "1 of 2 answered"})))[1].text
        == "1 of 2 answered."
    )
    assert "answered." not in to_markdown(
        report_of(log.commit(e.ResultRecorded(result={"answered": "2 of 2 answered"})))
    )


def test_a_scripted_session_says_so_under_its_title():
    log = Log().commit(e.SeatTaken(letter="B", spec=SeatSpec(model="script/replies.toml")))
    assert report_of(log)[1].text.startswith("Scripted")
    assert "cripted" not in to_markdown(report_of(Log()))


def test_a_recording_whose_protocol_is_not_installed_still_reports():
    log = Log(protocol="delphi").turn("Forty-two.").commit(e.ResultRecorded(result={"median": 42})).close()
    text = to_markdown(report_of(log))
    assert all(
        part in text for part in ("'delphi' is not installed", "**median:** 42", "Forty-two.", "## Cost")
    )


def test_the_methods_name_every_model_that_sat_and_what_changed():
    log = Log(protocol="delphi", seed=77).turn("One.")
    log.commit(e.SeatTaken(letter="A", spec=SeatSpec(model="compat/cedar", temperature=0.2)))
    log.commit(e.SettingsChanged(changes={"window": 5}), e.HealthMeasured(reading=GaugeReading(exchange=1)))
    text = to_markdown(report_of(log))
    assert (
        "compat/ash (served as tree-2025), then compat/cedar (version not reported; temperature 0.2)" in text
    )
    assert all(
        part in text for part in ("seed 77", "window to 5 at event 14", "version 1 of naysay's formula")
    )


def test_an_open_turn_shows_its_text_so_far_and_counts_for_nothing():
    log = Log(protocol="delphi")
    log.commit(e.TextStreamed(turn=log.ask(), text="Half a thou"))
    assert "**Unfinished. Nothing in this turn counts.**\n\n> Half a thou" in to_markdown(report_of(log))


def test_the_gauge_and_heatmap_stay_small_for_a_long_session_of_twelve_seats():
    log = Log(protocol="delphi")
    distances = {a + b: 0.25 for a, b in combinations("ABCDEFGHIJKL", 2)}
    for n in range(1, 204):
        log.commit(e.HealthMeasured(reading=GaugeReading(exchange=n, cch=n / 203, distances=distances)))
    log.commit(e.EscalationRaised(id="E1", trigger="<b>&", exchange=15, hard=True, title="Odd"))
    document = report_of(log)
    start = document.index(Heading("The gauge"))
    readings, heatmap, *_ = (block for block in document[start:] if isinstance(block, Table))
    assert (len(readings.rows), readings.rows[-1][:2]) == (10, ["203", "1.00"])
    assert (len(heatmap.rows), heatmap.heat[0][:3]) == (12, [None, None, 0.25])
    (figure,) = (block for block in document if isinstance(block, Figure))
    assert "<b>&" in ElementTree.fromstring(figure.svg).itertext()

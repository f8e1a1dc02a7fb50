from naysay.analysis.reports.exports import as_text
from naysay.store.recording import recording_of
from support.sessions import run
from support.tools import calling, spec_with_table


async def test_a_report_shows_each_call_with_its_arguments_and_output_as_text(database, tmp_path):
    respond = calling(("search_sources", {"query": "quarry <script>"}))
    state = await run(database, spec_with_table(tmp_path, max_exchanges=1), respond)
    recording = recording_of(database, state.id)
    report = as_text(recording, "md")
    assert "| U1 | A | T1 | search_sources | ok | crashes.csv, line 2 |" in report
    assert "quarry <script>\n```\n\n```\ncrashes.csv, line 2:\nsite,before,after\nQuarry Lane,70,50" in report
    assert "made 1 tool call." in report
    assert "quarry &lt;script&gt;" in as_text(recording, "html")

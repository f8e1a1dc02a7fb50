import naysay


def decide(state):
    print(state.waiting_on[0].title)
    return "approve"


done = naysay.run(question="Is 91 prime?", seats=["script/demo"] * 3, max_exchanges=4, on_escalation=decide)

recording = naysay.open_recording(done.id)
halfway = recording.state_at(len(recording.events) // 2)
print(halfway.exchange, halfway.health.cch)
print([(claim["id"], claim["fate"]) for claim in recording.to_dict()["claims"]])

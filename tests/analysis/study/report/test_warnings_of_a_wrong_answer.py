from support.studies import answer, number_of, reported, sit, study, sums, write_study


async def test_the_split_and_unexplained_moves_are_scored_beside_cch(database):
    def respond(asked):
        """B dissents on tasks 2 and 3, and gives way on task 3. Only task 3 ends wrong."""
        task = number_of(asked.prompt)
        dissents = asked.seat == "B" and (task == 2 or (task == 3 and asked.phase == "blind"))
        return answer(asked.prompt, task != 3, position="no" if dissents else "yes")

    sitting = await sit(database, write_study(sums(4), ["a2acw"], "[a2acw]\nmax_exchanges = 2"), respond)
    report = reported(database, sitting)
    signals = report["gauge"]["a2acw"]
    assert (round(signals["split"]["auc"], 3), signals["unexplained_moves"]["auc"]) == (0.833, 1)
    assert signals["split"]["low"] < 0.5 and signals["cch"]["auc"] is not None
    rows = [(row["split"], row["count"], row["n"]) for row in report["errors_by_split"]["a2acw"]]
    assert rows == [(0, 0, 2), (0.5, 1, 2)]
    printed = study("report", sitting.plan.id).output
    assert "Error rate by opening split" in printed and "unexplained moves" in printed

"""Reviewing a draft.

`naysay review` goes through `first_read`, `merging`, `checklist`, `trial` and `fixes`, and its `report` draws
the rows of `outcome`. A session that only has a subject uses `docket` and `verdict`. Both can run `audits`.
"""

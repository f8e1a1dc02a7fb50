"""Experiments on a claim graph, after Perdura: does the wording of claims foretell their disagreement?"""

"""Experiments on a claim graph, after Perdura: does the wording of claims predict their disagreement?"""

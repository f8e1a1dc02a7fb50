"""Problems of several exact steps. A higher level has more steps and larger numbers."""

import math
from fractions import Fraction
from random import Random

from naysay.analysis.study.tasks.generator.keys import TaskFields, number, string


def reservoir(draw: Random, level: int) -> TaskFields:
    capacity = draw.randint(8, 30) * 10**level
    start = held = draw.randint(capacity // 3, capacity)
    steps = []
    for _ in range(3 * level):
        amount, adding = draw.randint(capacity // 10, capacity // 2), draw.random() < 0.5
        held = min(capacity, held + amount) if adding else max(0, held - amount)
        steps.append(f"{amount} {'flow in' if adding else 'are drawn off'}")
    prompt = (
        f"A cistern that takes {capacity} litres holds {start}. Water past its brim is lost, and drawing "
        f"stops when it is empty. In order, in litres: {'; '.join(steps)}. How many litres does "
        "it hold then?"
    )
    return number(prompt, held) if 0 < held < capacity else {}


def blend(draw: Random, level: int) -> TaskFields:
    batches = [(draw.randint(2, 12 * level), draw.randint(3, 60)) for _ in range(2 * level)]
    water = draw.randint(1, 9 * level)
    sugar = sum(mass * strength for mass, strength in batches)
    listed = ", ".join(f"{mass} kg at {strength}%" for mass, strength in batches)
    prompt = (
        f"A cook mixes batches of syrup, whose sugar is given by mass: {listed}. Then {water} kg of water is "
        "stirred in. What percentage of the mixture is sugar?"
    )
    return number(prompt, Fraction(sugar, sum(mass for mass, _ in batches) + water), 2)


def recurrence(draw: Random, level: int) -> TaskFields:
    times, plus, modulus = (
        draw.randint(2, 6 * level),
        draw.randint(1, 40),
        draw.randint(11, 10 ** (level + 1)),
    )
    first = term = draw.randint(1, modulus - 1)
    steps = 4 * level
    for _ in range(steps):
        term = (times * term + plus) % modulus
    prompt = (
        f"A sequence starts with x(0) = {first}. Each later term is the remainder when {times} times the "
        f"term before, plus {plus}, is divided by {modulus}. What is x({steps})?"
    )
    return number(prompt, term)


def journey(draw: Random, level: int) -> TaskFields:
    start = now = draw.randrange(24 * 60)
    legs = []
    for _ in range(2 * level):
        every, takes = draw.choice([10, 12, 15, 20, 30]), draw.randint(7, 50 * level)
        now = math.ceil(now / every) * every + takes
        legs.append(f"one that leaves every {every} minutes and takes {takes} minutes")
    prompt = (
        f"A courier reaches a quay at {start // 60:02}:{start % 60:02} and takes these ferries in turn: "
        f"{'; '.join(legs)}. Every service runs day and night, with a sailing on each hour. Changing takes "
        "no time, so a ferry that leaves on the minute of arrival is caught. When does the courier arrive, "
        "as HH:MM on a 24-hour clock?"
    )
    return string(prompt, f"{now // 60 % 24:02}:{now % 60:02}")


def routes(draw: Random, level: int) -> TaskFields:
    width, height = (draw.randint(1 + level, 2 + 2 * level) for _ in range(2))
    inner = [(x, y) for x in range(width + 1) for y in range(height + 1)][1:-1]
    closed = sorted(draw.sample(inner, level + 1))
    ways = {(0, 0): 1}
    for x, y in [*inner, (width, height)]:
        ways[x, y] = 0 if (x, y) in closed else ways.get((x - 1, y), 0) + ways.get((x, y - 1), 0)
    prompt = (
        f"A walk on a grid goes from (0, 0) to ({width}, {height}), each step adding 1 to x or to y. It may "
        f"not touch {' or '.join(map(str, closed))}. How many such walks are there?"
    )
    return number(prompt, ways[width, height]) if ways[width, height] else {}


def crew(draw: Random, level: int) -> TaskFields:
    hours = [draw.randint(6, 20 * level) for _ in range(level + 1)]
    alone = draw.randint(1, hours[0] // 2)
    rest = (1 - Fraction(alone, hours[0])) / sum(Fraction(1, each) for each in hours)
    prompt = (
        f"Working alone, {len(hours)} pumps would drain a dock in {', '.join(map(str, hours[:-1]))} and "
        f"{hours[-1]} hours. The first runs alone for {alone} h, and then all run together. How many hours "
        "does the draining take from the very start?"
    )
    return number(prompt, alone + rest, 2)


MAKERS = (reservoir, blend, recurrence, journey, routes, crew)

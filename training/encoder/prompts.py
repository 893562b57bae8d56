"""Prompts that draw many kinds of text, on every subject, from a small language model."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

# fmt: off
SLOTS = {
    "firm": """airline, hotel, online shop, bank, insurer, phone company, internet provider,
        software company, clinic, pharmacy, university, landlord, restaurant, car dealer, railway,
        taxi app, courier, energy supplier, gym, streaming service, game studio, city council,
        tax office, library, travel agent, supermarket, electronics maker, cloud service,
        IT help desk, payroll office, HR department, lender, broker, payment app, social network,
        school, garage, furniture shop, clothing brand, ticket seller, web host, charity""",
    "matter": """an account, a payment, an order, a booking, a refund, a fee, a delay, a password,
        an error, a cancellation, a change of details, a limit, an application, a document,
        a delivery, a lost item, a broken item, security, an upgrade, prices, opening hours,
        availability, a bill, a subscription, settings, an installation, a discount, the staff,
        eligibility, the status of something, an app, a device, a mistake, privacy, rules""",
    "task": """alarms, timers, reminders, the calendar, music, radio, podcasts, the weather,
        traffic, directions, lights, appliances, shopping, lists, recipes, nutrition, restaurants,
        travel, transport, email, calls, messages, contacts, news, sport, films, books, games,
        money, bills, work, time off, the car, health, exercise, dates and times, arithmetic,
        conversions, translation, spelling, definitions, jokes, small talk, its own settings,
        the assistant itself, trivia, events, social media""",
    "field": """physics, astronomy, mathematics, statistics, computer science, machine learning,
        chemistry, materials science, biology, genetics, neuroscience, medicine, public health,
        ecology, geology, climate science, agriculture, engineering, electronics, economics,
        finance, management, psychology, sociology, education, law, linguistics, history,
        philosophy, political science""",
    "entry": """company, school, artist, athlete, politician, scientist, writer, ship, aircraft,
        car, building, river, mountain, village, city, animal, plant, album, song, film, novel,
        magazine, television series, video game, battle, organisation, disease, chemical, dish,
        language, festival, sports team, road, invention, theory, law, religion, band""",
    "desk": """world, politics, business, markets, technology, science, health, sports, film,
        music, crime, local, education, environment, travel, food, fashion, weather""",
    "asks": """What, How, Why, Who, Where, When, Which, Is, Are, Can, Do, Does, Should, How do I,
        How much, How many, How long, What's, Will, Has anyone, What is the best""",
    "says": """I, I, My, My, I need, I want, I can't, I'm, I'd like, I tried, I think, I haven't,
        Please, Can you, Can I, How do I, Why, Why is my, Where, What, When will, Is there, The,
        Help, Do you, Hi, We, It, There is, Someone""",
    "orders": """Please, Can you, Tell me, What, What's, Set, Show me, Find, I need, I want, How,
        Is, Turn, Add, Remove, Play, Check, Give me, When, Do, Let, Change, Make, Cancel, Where""",
}

# Each frame: how often it is used, the request, and how the answer starts. An answer that starts
# with "1." is a list, and each of its lines becomes a text.
FRAMES = [
    (4, "List short questions people ask about {word}.", "1. {asks}"),
    (2, "List trivia questions about {word}.", "1. {asks}"),
    (2, "List titles of forum posts asking for help with {word}.", '1. "'),
    (2, "List titles of technical questions about {word}.", '1. "{asks}'),
    (4, "List short messages customers send their {firm} about {matter}.", '1. "{says}'),
    (3, "List short messages customers send their {firm} about {common}.", '1. "{says}'),
    (1, "List casual ways to ask for help with {common}.", '1. "{says}'),
    (3, "List short things to say to a voice assistant about {task}.", '1. "{orders}'),
    (3, "List short voice commands about {task} and {common}.", '1. "{orders}'),
    (2, "List {desk} news headlines about {word}.", '1. "'),
    (2, "List titles of {field} papers on {word}.", '1. "'),
    (1, "List web search keywords for {word}.", "1."),
    (1, "List topics and terms related to {word}.", "1."),
    (1, "List products for sale related to {word}.", "1."),
    (1, "List casual tweets about {word}.", '1. "'),
    (1, "List survey answers about {common} at a {firm}.", '1. "'),
    (2, "Write a complaint to a {firm} about {matter} and {common}.", '"{says}'),
    (2, "Write a support ticket about a problem with {word}.", "Problem: {says}"),
    (1, "Write a software bug report about {word}.", "Bug:"),
    (2, "Write a customer's review of {word}.", '"{says}'),
    (3, "Write a casual forum post about {word}.", '"{says}'),
    (1, "Write a work email about {word}.", "Subject:"),
    (1, "Give your opinion in a debate on {word}.", "I"),
    (1, "Tell a true story about {word}.", ""),
    (4, "Write the abstract of a {field} paper on {word}.", "Abstract:"),
    (2, "Write the abstract of a study of {word} and {word}.", "Abstract: We"),
    (4, "Write a Wikipedia entry on the {entry} {name}.", "{name} {is}"),
    (4, "Write a Wikipedia entry on {name}.", "{name}"),
    (2, "Explain {word} and {word}.", ""),
    (4, "Write a {desk} news report about {word}.", "{news}"),
    (2, "Write a {desk} news report.", "{name}"),
    (2, "Describe a website about {word} in a search snippet.", '"'),
    (1, "Write a product description for {word}.", '"'),
    (1, "Give practical advice on {word}.", ""),
]
# fmt: on

SLOTS |= {"is": "is a, is a, was a, is an, (", "news": "The, A, Officials, On, Two, In, After"}

# The share of prompts that are the first words of a public passage, to be continued.
CONTINUED = 0.08
# BERT's vocabulary is in order of frequency, and this many of its words are everyday ones.
COMMON_WORDS = 5000

_SLOT = re.compile(r"\{(\w+)\}")
_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*])\s*")


@dataclass(frozen=True)
class Prompt:
    request: str
    start: str

    def __str__(self) -> str:
        if not self.request:
            return self.start
        return f"<|im_start|>user\n{self.request}<|im_end|>\n<|im_start|>assistant\n{self.start}"

    def texts(self, answer: str, chance: random.Random) -> list[str]:
        """The texts in an answer. Many list items lose their last stop, as typed requests do."""
        whole = (self.start + answer).replace("**", "").replace("#", "")
        if not self.start.startswith("1."):
            return [whole.removeprefix("Abstract:").strip(' "')]
        lines = whole.split("\n")
        items = [_BULLET.sub("", line).replace('"', "").strip() for line in lines[:-1] or lines]
        return [item.rstrip(".?!") if chance.random() < 0.4 else item for item in items]


def prompts(
    vocabulary: list[str], lemmas: list[str], passages: list[str], chance: random.Random
) -> Iterator[Prompt]:
    """Endless prompts. `vocabulary` holds whole words, the commonest first."""
    known = set(lemmas)
    common = [word for word in vocabulary if word in known][:COMMON_WORDS]
    choices = {slot: [each.strip() for each in text.split(",")] for slot, text in SLOTS.items()}
    choices["common"] = common
    weights = [frame[0] for frame in FRAMES]

    def fill(slot: re.Match) -> str:
        return chance.choice(choices.get(slot[1]) or chance.choice((common, vocabulary, lemmas)))

    while True:
        if chance.random() < CONTINUED:
            yield Prompt("", " ".join(chance.choice(passages).split()[:16]))
            continue
        _, request, start = chance.choices(FRAMES, weights)[0]
        name = chance.choice(chance.choice((vocabulary, lemmas))).title()
        yield Prompt(*(_SLOT.sub(fill, part.replace("{name}", name)) for part in (request, start)))

"""Model-written sentence patterns: what customers report, which reviews and the teacher lack.

Each pattern is filled with random things, people, times and rated adjectives.
"""

import random


def _list(text: str) -> list[str]:
    return [each.strip() for each in text.replace("\n", "|").split("|") if each.strip()]


SLOTS = {
    "item": _list(
        """order|parcel|package|card|refund|payment|transfer|invoice|ticket|letter|replacement
        delivery|prescription|certificate|passport|salary|deposit|statement|voucher|code|email
        sofa|jacket|meal|luggage|booking|claim|application|reply|permit|part|gift|receipt"""
    ),
    "tool": _list(
        """app|website|printer|laptop|phone|heating|lift|wifi|login|card|battery|screen|link|server
        checkout|boiler|camera|search|update|password|software|shower|charger|engine|portal|pump"""
    ),
    "thing": _list(
        """service|room|course|lecture|hotel|flight|seat|product|quality|price|design|menu|coffee
        location|view|interface|manual|support|training|office|job|pay|bus|park|clinic|sound|story
        experience|packaging|fabric|schedule|music|bed|breakfast|process|advice|food|shop|fit|game"""
    ),
    "who": _list(
        """staff|manager|driver|doctor|nurse|teacher|agent|landlord|bank|company|team|courier|owner
        receptionist|mechanic|council|airline|seller|instructor|technician|supervisor|insurer"""
    ),
    "topic": _list(
        """address|PIN|password|plan|limit|name|account|subscription|booking|seat|profile|email
        currency|balance|policy|contract|appointment|size|tariff|phone number|timetable|settings"""
    ),
    "do": _list("change|update|find|check|cancel|reset|see|renew|set up|confirm|open|add|verify"),
    "long": _list("two weeks|an hour|ten days|45 minutes|three months|ages|over a month|all day"),
    "day": _list("on Monday|yesterday|last week|in March|this morning|today|in 2019|at noon"),
    "my": _list("my|the|our|the new"),
    "very": ["", "", "", *_list("very|really|so|quite|always|extremely|pretty|a bit")],
    "isnt": _list("is not|isn't|was not|wasn't|is never|was not very|is not that|was not at all"),
    "good": _list(
        """good|great|excellent|friendly|helpful|clean|fast|quick|easy|comfortable|reliable|fair
        fresh|polite|clear|lovely|professional|affordable|worth it|useful|pleasant|impressive|nice
        quiet|spacious|attentive|accurate|smooth|superb|reasonable|convenient|efficient|sturdy"""
    ),
    "bad": _list(
        """bad|terrible|rude|slow|dirty|expensive|overpriced|noisy|confusing|useless|awful|boring
        difficult|poor|disappointing|unreliable|cramped|careless|mediocre|flimsy|outdated|annoying
        unfair|unhelpful|complicated|stressful|frustrating|horrible|dull|buggy|painful"""
    ),
    "trouble": _list("problems|issues|complaints|trouble|delays|regrets|hassle|errors|fuss"),
}

NEGATIVE = _list(
    """{my} {item} has not arrived|{my} {item} still hasn't come|{my} {item} never arrived
    {item} not received|I never got {my} {item}|I haven't received {my} {item}|{my} {item} is late
    {my} {item} is missing|{my} {item} was lost|{my} {item} was declined|{my} {item} was rejected
    {my} {item} arrived damaged|I am still waiting for {my} {item}|we waited {long} for the {item}
    it has been {long} and still no {item}|{my} {item} took {long}|you sent the wrong {item}
    I was charged twice for {my} {item}|I was overcharged for the {thing}|{my} {item} was stolen
    why is {my} {item} taking so long?|why was {my} {item} refused?|{my} {item} didn't go through
    {my} {item} has been stuck for {long}|{my} {tool} does not work|{my} {tool} stopped working
    {tool} not working|{my} {tool} keeps crashing|{my} {tool} is broken|{my} {tool} won't start
    {my} {tool} freezes|{my} {tool} failed {day}|{my} {tool} no longer works|{my} {tool} is down
    {my} {tool} broke after a week|why doesn't {my} {tool} work?|{my} {tool} gives an error
    I can't {do} my {topic}|I am unable to {do} my {topic}|why can't I {do} my {topic}?
    it won't let me {do} my {topic}|the {who} never replied|the {who} ignored us
    the {who} did not call back|the {who} refused to help|the {who} hung up on me|the {who} lied
    the {who} closed my {topic} without notice|the {who} took money without my permission
    the {who} didn't listen|the {who} forgot {my} {item}|nobody told us about the {topic}
    the {thing} was {very} {bad}|the {who} is {very} {bad}|{bad} {thing}|the {tool} is {very} {bad}
    the {thing} {isnt} {good}|the {who} {isnt} {good}|the {tool} {isnt} {good}|not a {good} {thing}
    the {thing} could be better|the {thing} should be more {good}|I wish the {tool} were {good}
    the {thing} is too small|the {thing} is too loud|the {thing} costs too much|the {thing} was cold
    I would not recommend this {thing}|I will never use this {who} again|we won't be back
    I don't like the {thing}|I expected more from the {thing}|the {thing} is nothing special
    the {thing} was {good} but the {who} was {bad}|the {tool} used to be {good}|avoid this {who}
    I had nothing but {trouble} with the {tool}|the {thing} is a waste of money
    don't bother with the {thing}|the {who} lost money {day}|the {who} made things worse"""
)
POSITIVE = _list(
    """the {thing} was {very} {good}|the {who} is {very} {good}|{good} {thing}|I love the {thing}
    the {tool} is {very} {good}|the {tool} works well|the {tool} works perfectly
    {my} {item} came early
    {my} {item} arrived quickly|{my} {item} arrived on time|thank you for the {good} {thing}
    the {who} solved it at once|the {who} went out of their way|the {who} took care of everything
    the {who} helped me a lot|no {trouble} with the {tool}|I have never had any {trouble} with them
    the {tool} works without {trouble}|the {thing} {isnt} {bad}|the {who} {isnt} {bad}
    the {thing} did not disappoint|I can't recommend the {who} enough|you can't beat the {thing}
    the {thing} couldn't be better|you can't go wrong with this {thing}|don't miss the {thing}
    I would recommend this {thing}|I will use this {who} again|we will be back
    I can't wait to return
    the {who} was {bad} but the {thing} was {good}|the {thing} is worth every penny
    the {tool} saves me time|the {thing} is the best I have had|I have never seen a better {thing}
    the {thing} was better than I expected|the {tool} never fails|we enjoyed the {thing}"""
)
NEUTRAL = _list(
    """how do I {do} my {topic}?|can I {do} my {topic} online?|where can I {do} the {topic}?
    I would like to {do} my {topic}|please {do} my {topic}|I need to {do} my {topic}|{do} {topic}
    is it possible to {do} the {topic}?|wants to {do} the {topic}|what is my {topic}?|{topic}|{item}
    {thing}|{tool}|the {who}|{item} and {topic}|when will {my} {item} arrive?|is there a {tool}?
    how long does a {item} take?|how much is the {thing}?|how does the {tool} work?
    which {thing} is best for children?|is the {thing} {good}?|can you help me with the {tool}?
    I ordered the {item} {day}|the {item} was sent {day}|I called the {who} {day}
    the {who} reported its results|the {who} published a report {day}|the {who} met {day}
    the {who} said it would {do} the {topic}|we use the {tool} at work|the {thing} starts at nine
    the {who} announced a {topic} {day}|the {tool} has two settings|I spoke to the {who}
    the {thing} is on the second floor|I have attached the {item}|I do not have a {tool}
    the {who} is not in on Sundays|I have not tried the {thing} yet|I don't need a {item}
    no comment|none|nothing|n/a|no|yes|I don't know|not sure|not applicable|nothing to add"""
)


def written(each: int, seed: int = 0) -> dict[str, int]:
    """Up to `each` sentences for each pattern, with -1, 0 or 1."""
    rng, found = random.Random(seed), {}
    for tone, patterns in ((-1, NEGATIVE), (0, NEUTRAL), (1, POSITIVE)):
        for pattern in patterns * each:
            text = pattern.format(**{slot: rng.choice(words) for slot, words in SLOTS.items()})
            text = " ".join(text.split())
            if rng.random() < 0.6 and text[-1] != "?":
                text += "."
            found[text] = tone
    return found

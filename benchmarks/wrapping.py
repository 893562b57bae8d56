"""Clusters of wrapped messages beside those of the same messages alone: AMI, with k given.

Each row gets one of several styles of a kind of wrapping. The styles are model-written.
"""

import argparse
import html
import random
import string
from pathlib import Path

from sklearn.metrics import adjusted_mutual_info_score

import purport
from benchmarks.measuring import table
from benchmarks.public import labelled

# In a style, {text} is the message, {old} and {older} are other rows, and the rest vary by row.
STYLES = {
    "HTML": [
        '<div dir="ltr"><p>{text}</p><br></div>',
        '<p class="MsoNormal"><span style="font-family:Calibri;font-size:11pt">{text}&nbsp;'
        "<o:p></o:p></span></p>",
        "<!DOCTYPE html><html><head><title>{company}</title><style>td {{ color: #333 }}</style>"
        "</head><body><table><tr><td>{text}</td></tr></table></body></html>",
        '<font face="Arial" size=2>{text}</font><BR><img src="https://example.com/{code}.gif">',
        "{text}<br />&#160;",
        "{text}",
    ],
    "Signatures": [
        "Hello team,\n\n{text}\n\nKind regards,\n{name}\n{job}, {company}",
        "Dear Sir or Madam,\n\n{text}\n\nYours faithfully,\n{name}",
        "Hi,\n{text}\n\nThanks\nSent from my phone",
        "Good afternoon\n\nI hope you are well.\n\n{text}\n\nMany thanks in advance,\n{name}\n"
        "{job} | {company}\nTel: 020 7946 0{number}",
        "Hi there! {text} Cheers, {name}",
        "{text}\n\n-- \n{name}\n{job} at {company}\nwww.example.com",
        "Hey folks - {text}\n\n{name}\n{job}\n{company} Ltd\n\nThis email and its attachments are "
        "confidential. If it is not for you, delete it.",
        "Good morning,\r\n\r\n{text}\r\n\r\nAll the best\r\n{name}\r\n\r\nGet Outlook for Android",
    ],
    "Threads": [
        "{text}\n\nOn Mon, 3 Mar 2025 at 10:54, Support <help@example.com> wrote:\n> {old}\n"
        "> {older}",
        "{text}\n\n-----Original Message-----\nFrom: Support\nSent: 3 March 2025 09:12\n"
        "To: {name}\nSubject: RE: Case {number}\n\n{old}\n{older}",
        "{text}\n\n________________________________\nFrom: {company} <help@example.com>\n"
        "Date: Tuesday, 4 March 2025\nSubject: Your request\n\n{old}",
        "{text}\n\n> On 3 Mar 2025, at 10:54, {name} <a@example.com> wrote:\n>\n> {old}\n"
        ">> {older}",
        "On 03/03/2025 10:54, {name} wrote:\n> {old}\n> {older}\n\n{text}",
        "{text}\n\nAm 03.03.2025 um 10:54 schrieb {name}:\n\n{old}",
        "{text} ----- Original Message ----- From: {name} Sent: Monday Subject: Hello {old}",
    ],
    "Mentions": [
        "@{handle} {text} https://t.co/{code}",
        "@{handle} @{number}77 {text}",
        "{text} cc @{handle} bit.ly/{code}",
        "RT @{handle}: {text} pic.twitter.com/{code}",
        "Hey @{handle}, {text} (https://example.com/s/{code}?ref=app)",
    ],
}
FILLERS = {
    "name": ["Jane Doe", "John Doe", "A. N. Other", "Richard Roe", "Erika Mustermann", "Jo"],
    "job": ["Head of Logistics", "Dental surgeon", "Senior Accountant", "Piano teacher", "Owner"],
    "company": ["Example Traders", "Example Clinic", "Sample & Sons", "Specimen Travel"],
    "handle": ["ExampleHelp", "AskExample", "example_uk", "sampleapp", "Specimen"],
}


def wrapped(texts, kinds, seed=0):
    """Each text in a random style of each kind. HTML goes round all the others."""
    draw, result = random.Random(seed), []
    for text in texts:
        for kind in ("Mentions", "Signatures", "Threads", "HTML"):
            if kind in kinds:
                if kind == "HTML":
                    text = html.escape(text).replace("\n", "<br>")
                text = draw.choice(STYLES[kind]).format(
                    text=text,
                    old=" ".join(draw.choice(texts).split()),
                    older=" ".join(draw.choice(texts).split()),
                    code="".join(draw.choices(string.ascii_letters + string.digits, k=8)),
                    number=draw.randrange(100, 1000),
                    **{field: draw.choice(values) for field, values in FILLERS.items()},
                )
        result.append(text)
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--sets", nargs="+", default=["banking77", "stackoverflow"])
    args = parser.parse_args()
    columns = {"Plain": [], **{kind: [kind] for kind in STYLES}, "All": list(STYLES)}
    rows = []
    for name in args.sets:
        texts, classes = labelled(args.data, name)
        runs = (
            purport.cluster(wrapped(texts, each), len(set(classes))) for each in columns.values()
        )
        scores = (adjusted_mutual_info_score(classes, run.labels) for run in runs)
        rows.append([name, *(f"{score:.3f}" for score in scores)])
    table(["", *columns], rows)


if __name__ == "__main__":
    main()

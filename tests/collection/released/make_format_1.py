"""What wrote these files, run with Purport 0.2.0. They are never written again."""

import csv
import json
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import purport

HERE = Path(__file__).parent


def seen(collection):
    clusters = {each.id: each.name for each in collection.clusters + collection.themes}
    return {"labels": collection.labels.tolist(), "names": list(clusters.items())}


if __name__ == "__main__":
    with files("purport").joinpath("data/tickets.csv").open(encoding="utf-8") as file:
        tickets = [row["text"] for row in csv.DictReader(file)]
    texts = tickets[:40]
    days = [date(2025, 1, 1) + timedelta(number) for number in range(40)]
    ids = [f"t{number}" for number in range(40)]
    collection = purport.cluster(texts, 12, ids, table={"day": days}, encoder=None)
    collection.add(["My zeppelin never arrived."], ["later"])
    collection.remove("t0")
    collection.rename(0, "Given a name")
    collection.merge([1, 2])
    collection.save(HERE / "format_1.purport")

    longer = [" ".join(texts[at : at + 4]) for at in range(10)]
    purport.cluster(texts[:10] + longer, 3).save(HERE / "format_1_encoder.purport")

    # Every kind of edit, with documents added between them, and what each undo gave.
    collection = purport.cluster([*tickets[:60], None], 5, encoder=None, stop_words=["please"])
    collection.recluster(7)
    collection.add(tickets[60:66])
    collection.split(0, 2)
    collection.rename(1, "Mine")
    collection.merge([2, 3])
    collection.add(tickets[66:72])
    collection.move(collection.documents(4, n=1)[0].id, 1)
    collection.save(HERE / "format_1_edited.purport")
    states = [seen(collection)]
    while collection.history:
        collection.undo()
        states.append(seen(collection))
    (HERE / "format_1_edited.json").write_text(json.dumps(states) + "\n")

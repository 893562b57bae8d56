"""What wrote these files, run with Purport 0.3.0. They are never written again."""

import csv
import json
from importlib.resources import files
from pathlib import Path

import purport

HERE = Path(__file__).parent


def seen(collection):
    clusters = {each.id: each.name for each in collection.clusters + collection.themes}
    return {"labels": collection.labels.tolist(), "names": sorted(clusters.items())}


if __name__ == "__main__":
    with files("purport").joinpath("data/tickets.csv").open(encoding="utf-8") as file:
        tickets = [row["text"] for row in csv.DictReader(file)]

    # Every kind of edit, changes of level among them, and two that are undone.
    collection = purport.cluster([*tickets[:70], None, "n/a"], 5, encoder=None)
    collection.rename(1, "Mine")
    collection.recluster(detail="fine", force=True)
    collection.add(tickets[70:76])
    collection.recluster(detail="broad", force=True)
    collection.recluster(7, force=True)
    first, second, third, *_ = (each.id for each in collection.clusters)
    collection.split(first, 2)
    collection.merge([second, third])
    collection.new_cluster("Made", [3, 4])
    collection.recluster(detail="fine", force=True)
    collection.move(collection.documents(collection.clusters[0], n=1)[0].id, collection.clusters[1])
    collection.add(tickets[76:80])
    states = [seen(collection)]
    for _ in range(2):
        collection.undo()
        states.append(seen(collection))
    collection.statements()
    collection.save(HERE / "format_2_edited.purport")
    while collection.history:
        collection.undo()
        states.append(seen(collection))
    (HERE / "format_2_edited.json").write_text(json.dumps(states) + "\n")

    who = ["Alpha Bravo", "Delta Echo", "Golf Hotel"] * 6
    texts = [f"{name} here. {text}" for name, text in zip(who, tickets, strict=False)]
    ids = [f"t{number}" for number in range(len(who))]
    collection = purport.cluster(texts, 4, ids, unit="sentence", across=who, encoder=None)
    collection.remove(ids[::3])
    collection.save(HERE / "format_2_passages.purport")

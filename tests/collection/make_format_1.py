"""Write the collections that every later version must open. A new format gets a new file."""

import csv
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import purport

if __name__ == "__main__":
    with files("purport").joinpath("data/tickets.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)][:40]
    days = [date(2025, 1, 1) + timedelta(number) for number in range(40)]
    ids = [f"t{number}" for number in range(40)]
    collection = purport.cluster(texts, 12, ids, table={"day": days}, encoder=None)
    collection.add(["My zeppelin never arrived."], ["later"])
    collection.remove("t0")
    collection.rename(0, "Given a name")
    collection.merge([1, 2])
    collection.save(Path(__file__).with_name("format_1.purport"), force=True)

    longer = [" ".join(texts[at : at + 4]) for at in range(10)]
    collection = purport.cluster(texts[:10] + longer, 3)
    collection.save(Path(__file__).with_name("format_1_encoder.purport"), force=True)

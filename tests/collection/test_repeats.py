"""`add` skips a row only on proof, and asks when in doubt."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purport
from purport import InputError, RepeatsError, files

# Model-written.
STOCK = ["Too expensive", "Poor service", "No longer need it", "Moving house", None, None]


def survey(count, seed):
    return random.Random(seed).choices(STOCK, k=count)


def mixed(texts, seed):
    """Distinctive texts among three times as many stock answers and blanks."""
    rows = [*texts, *survey(3 * len(texts), seed)]
    random.Random(seed).shuffle(rows)
    return rows


def made(texts, **options):
    return purport.cluster(texts, 2, encoder=None, **options)


def csv(path, **columns):
    files.write(files.Table(columns), path)
    return path


@pytest.mark.parametrize("size", [1, 2, 20, 500])
def test_other_peoples_stock_answers_all_go_in(size):
    collection = made(survey(400, 0))
    for month in range(1, 6):
        assert collection.add(survey(size, 100 * size + month)).added == size


def test_blank_rows_beside_new_texts_all_go_in(tickets):
    assert made(mixed(tickets[:40], 0)).add(mixed(tickets[40:80], 1)).added == 160


def test_a_month_with_no_text_goes_in(tickets, tmp_path, run):
    made(mixed(tickets[:9], 0)).save(tmp_path / "x.purport")
    csv(tmp_path / "blank.csv", text=[None, None], firm=["A", "B"])
    assert "Added 2" in run("add", "x.purport", "blank.csv").stdout


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("newest_first", [False, True])
def test_a_cumulative_export_adds_only_its_new_rows(tickets, seed, newest_first):
    export = mixed(tickets[:20], seed)
    collection = made(export)
    for month in (1, 2, 3):
        new = mixed(tickets[20 * month : 20 * month + 20], 10 * seed + month)
        export = new + export if newest_first else export + new
        overlap = collection.overlap(export)
        assert (overlap.rows, overlap.known, overlap.doubtful) == (len(export), 80 * month, 0)
        assert collection.add(export).added == 80
    assert sorted(map(str, collection.to_table().columns["text"])) == sorted(map(str, export))


def test_a_rolling_export_adds_only_its_new_rows(tickets):
    rows = mixed(tickets[:60], 0)
    collection = made(rows[:160])
    added = collection.add(rows[80:])
    assert (added.added, added.ids) == (80, list(range(80, 240)))


@pytest.mark.parametrize(
    ("batch", "doubtful"),
    [
        (lambda old: old[::-1], 80),
        (lambda old: [max(filter(None, old), key=len), *survey(50, 7)], 51),
    ],
    ids=["reordered", "one long text"],
)
def test_in_doubt_it_asks(tickets, batch, doubtful):
    old = mixed(tickets[:20], 0)
    collection, new = made(old), batch(old)
    with pytest.raises(RepeatsError, match="`repeats="):
        collection.add(new)
    assert (len(collection), collection.overlap(new).doubtful) == (80, doubtful)
    assert collection.add(new, repeats="keep").added == len(new)
    collection.undo()
    assert collection.add(new, repeats="skip").skipped == doubtful


@pytest.mark.parametrize("size", [5, 300])
def test_the_same_stock_answers_in_the_same_order_are_in_doubt(size):
    old = ["Too expensive", "Poor service", *survey(size, 0)]
    collection = made(old)
    with pytest.raises(RepeatsError):
        collection.add(old + survey(size - 5, 1))
    assert collection.add(old, repeats="skip").added == 0
    with pytest.raises(InputError, match="keep, skip"):
        collection.add(old, repeats="drop")


def export(rows):
    texts, *cells = zip(*rows, strict=True)
    return list(texts), {"table": dict(zip(["ref", "shop"], map(list, cells), strict=True))}


def with_refs(texts, refs, seed=0):
    shops = random.Random(seed).choices(["North", "South"], k=len(texts))
    return list(zip(texts, refs, shops, strict=False))


REFS = {
    "random": [f"C-{number}" for number in random.Random(0).sample(range(10**6), 400)],
    "serial": list(range(1, 401)),
}


@given(
    refs=st.sampled_from(list(REFS)),
    start=st.integers(0, 99),
    end=st.integers(100, 200),
    shuffle=st.randoms(use_true_random=True).map(lambda source: source.shuffle),
)
@settings(max_examples=20)
def test_a_key_proves_repeats_in_any_order(refs, start, end, shuffle):
    rows = with_refs(survey(200, 0), REFS[refs])
    texts, table = export(rows[:100])
    collection, batch = made(texts, **table), rows[start:end]
    shuffle(batch)
    texts, table = export(batch)
    assert collection.add(texts, **table).added == end - 100
    assert sorted(collection.to_table().columns["ref"]) == sorted(REFS[refs][:end])


def test_a_key_neither_replaces_nor_refuses_a_row(tickets):
    rows = with_refs(mixed(tickets[:20], 0), REFS["random"])
    texts, table = export(rows[:60])
    collection = made(texts, **table)
    amended = ("It says something else now", *rows[30][1:])
    texts, table = export([amended, *rows[:30:-1]])
    added = collection.add(texts, replace=True, **table)
    assert (added.added, added.replaced, added.skipped) == (21, 0, 29)
    assert collection.document(30).text == rows[30][0]
    assert collection.add(texts, **table).added == 0


@pytest.mark.parametrize("size", [2, 30, 400])
@pytest.mark.parametrize("spelling", ["{}", "R-{:04}"])
@pytest.mark.parametrize(
    "answers",
    [survey, lambda size, seed: random.Random(seed).choices(STOCK, [1, 1, 1, 1, 50, 50], k=size)],
    ids=["varied", "nearly all blank"],
)
def test_row_numbers_that_start_again_prove_nothing(size, spelling, answers):
    numbers = list(map(spelling.format, range(1, 401)))
    collection = made(["Too expensive", "Poor service", *answers(398, 0)], table={"n": numbers})
    for month in range(1, 5):
        added = collection.add(answers(size, 100 * size + month), table={"n": numbers[:size]})
        assert added.added == size


def test_skip_skips_every_row_that_equals_an_old_one(tickets):
    texts, shops = [tickets[0], "Too expensive", None], ["North", "North", "South"]
    collection = made(texts, table={"shop": shops})
    batch = ["Too expensive", "Too expensive", None, None, tickets[0], tickets[1]]
    table = {"shop": ["North", "North", "South", "North", "South", "South"]}
    added = collection.add(batch, table=table, repeats="skip")
    assert (added.ids, added.skipped) == ([1, 1, 2, 3, 4, 5], 3)


def test_a_column_that_some_old_rows_lack_still_tells_the_others_apart():
    collection = made(["Too expensive", "Poor service"], table={"day": ["Mon", "Mon"]})
    collection.add(["Moving house"])
    batch, days = ["Moving house", "Too expensive", "Poor service"], ["Tue", "Tue", "Mon"]
    assert collection.add(batch, table={"day": days}, repeats="skip").ids == [2, 3, 1]


def test_a_row_whose_cells_changed_is_in_doubt(tickets):
    collection = made(tickets[:10], table={"state": ["open"] * 10})
    table = {"State": ["open"] * 5 + ["shut"] + ["open"] * 6}
    assert collection.overlap(tickets[:12], table=table).doubtful == 1
    added = collection.add(tickets[:12], replace=True, repeats="skip", table=table)
    assert (added.added, added.replaced, added.skipped) == (2, 1, 9)
    assert collection.to_table().columns["state"] == table["State"]


@pytest.mark.parametrize("first", [2, 900], ids=["like serial numbers", "unlike them"])
def test_an_id_column_chosen_later_is_matched_by_its_stored_values(tmp_path, first):
    answers, keys = (
        ["Too expensive", "Poor service", *survey(28, 0)],
        list(range(first, first + 30)),
    )
    old = files.read([csv(tmp_path / "a.csv", key=keys[:10], text=answers[:10])], text=["text"])
    collection = made(old)
    for size in (20, 30):
        path = csv(tmp_path / "b.csv", key=keys[:size][::-1], text=answers[:size][::-1])
        assert collection.add(files.read([path], text=["text"], id="key")).added == 10
    assert sorted(map(int, collection.to_table().columns["key"])) == keys


def test_a_new_folder_may_reuse_the_names_of_files(tickets, tmp_path):
    def folder(name, texts):
        (tmp_path / name).mkdir(parents=True, exist_ok=True)
        for at, text in enumerate(texts):
            (tmp_path / name / f"{at}.txt").write_text(text, encoding="utf-8")
        return files.read([tmp_path / name])

    collection = made(folder("jan", ["Thanks", *tickets[:5]]))
    february = folder("feb", ["Thanks", *tickets[5:10]])
    assert collection.add(february).ids == [f"feb/{at}.txt" for at in range(6)]
    assert collection.add(february).added == 0
    assert collection.add(folder("later/feb", tickets[10:12])).ids == ["feb 2/0.txt", "feb 2/1.txt"]
    with pytest.raises(InputError, match="`replace="):
        collection.add(folder("jan", ["Thanks a lot"]))
    assert len(collection) == 14


def test_replace_keeps_the_other_columns_and_no_trace_of_old_cells(tickets, tmp_path):
    table = {"owner": ["Quillfeather"] * 6, "firm": list("ABCDEF")}
    made(tickets[:6], ids=list("abcdef"), table=table).save(path := tmp_path / "x.purport")
    collection = purport.open(path)
    collection.add(tickets[:6], list("abcdef"), True, table={"owner": ["x" * 9000] * 6})
    assert collection.to_table().columns["firm"] == table["firm"]
    assert b"Quillfeather" not in path.read_bytes()


def test_its_own_output_is_the_same_documents(tickets, tmp_path):
    texts = ["=1+1 is what my bill says", "-5 euros on my card", "'quoted' text", *tickets[:9]]
    collection = made(files.read([csv(tmp_path / "a.jsonl", text=texts)]))
    files.write(collection.to_table(), tmp_path / "out.csv")
    source = files.read([tmp_path / "out.csv"])
    assert collection.add(source).skipped == 12
    assert made(source).to_table() == collection.to_table()

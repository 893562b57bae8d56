"""A corpus of several batches, at sizes lowered to suit a test."""

import os
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import purport
from purport.clustering import descent, sampled
from purport.concepts.analysis import analyse
from purport.errors import LimitError
from purport.pipeline import batching, run, skimming
from purport.pipeline.run import group
from purport.settings import Settings
from purport.vectors import embedder

PLAIN = Settings(encoder=None)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PURPORT_CHECKPOINTS", str(tmp_path / "kept"))
    return tmp_path / "kept"


@pytest.fixture
def lowered(monkeypatch):
    monkeypatch.setattr(batching, "SAMPLE_DOCUMENTS", 120)
    monkeypatch.setattr(embedder, "BATCH_DOCUMENTS", 50)
    monkeypatch.setattr(sampled, "SAMPLE_DOCUMENTS", 200)
    monkeypatch.setattr(sampled, "BATCH_VECTORS", 40)
    monkeypatch.setattr(descent, "EXACT_DOCUMENTS", 100)


@pytest.fixture
def analysed(monkeypatch):
    """How often each text has been analysed."""
    counts = Counter()

    def counted(texts, *options):
        counts.update(texts)
        return analyse(texts, *options)

    monkeypatch.setattr(embedder, "analyse", counted)
    return counts


def outcome(found):
    return found.labels.tolist(), found.scores.tolist(), found.descriptions


def stop_at(wanted, report=1):
    seen = Counter()

    def progress(stage, done, total):
        seen[stage] += 1
        if (stage, seen[stage]) == (wanted, report):
            raise KeyboardInterrupt

    return progress


def test_a_short_run_writes_nothing_and_imports_nothing_for_scale(folder):
    code = """import sys, purport
purport.cluster(["lost parcel", "late parcel", "wrong password"], encoder=None)
print({"distributed", "purport._runtime.checkpoint"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    assert not folder.exists()


def test_batches_cover_every_text_and_are_read_back_without_analysis(
    tickets, lowered, analysed, folder
):
    found = group(tickets, 8, PLAIN)
    batches = list(found.batches)
    assert len(batches) > 3
    texts = [text for each in batches for text in each.analysis.texts]
    assert texts == analyse(found.distinct.texts).texts
    assert (np.vstack([each.vectors for each in batches]) == found.vectors).all()
    assert analysed == Counter(found.distinct.texts)
    again = found.embedder.embed(found.distinct.texts[found.batches.slices[-1]])
    assert (again.vectors == batches[-1].vectors).all()
    assert (again.weights != batches[-1].weights).nnz == 0
    assert len({each.name for each in found.descriptions}) == len(set(found.labels)) == 8
    assert not list(folder.iterdir())


def test_order_copies_and_batch_size_change_nothing(tickets, lowered, monkeypatch):
    expected = outcome(group(tickets, None, PLAIN))
    monkeypatch.setattr(embedder, "BATCH_CHARACTERS", 2500)
    monkeypatch.setattr(sampled, "BATCH_VECTORS", 7)
    assert outcome(group([None, *tickets[::-1]], None, PLAIN)) == expected
    # Names and scores do count copies.
    assert outcome(group(tickets * 2, None, PLAIN))[0] == expected[0]


def test_batches_are_bounded_in_characters_but_never_empty(monkeypatch):
    monkeypatch.setattr(batching, "SAMPLE_CHARACTERS", 10)
    monkeypatch.setattr(embedder, "BATCH_CHARACTERS", 4)
    texts = ["x" * length for length in (5, 5, 2, 2, 9, 1)]
    assert [(at.start, at.stop) for at in batching.slices_of(texts, True)] == [
        (0, 2),
        (2, 4),
        (4, 5),
        (5, 6),
    ]


def test_a_theme_outside_the_fitted_sample_is_found_and_named(tickets, lowered, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE_DOCUMENTS", 1000)
    last = run.distinct(tickets).keys[batching.SAMPLE_DOCUMENTS]
    rare = run.distinct(
        f"The volcano {verb} {what}"
        for verb in ("spews", "pours", "erupts with", "throws out", "releases", "ejects")
        for what in ("lava", "hot lava", "molten lava", "lava and ash", "magma", "volcanic ash")
    )
    unseen = [text for text, key in zip(rare.texts, rare.keys, strict=True) if key > last]
    found = group(unseen + tickets, 12, PLAIN)
    labels = found.distinct.spread(found.labels, -1)
    (label,) = set(labels[: len(unseen)])
    assert (labels == label).sum() < 1.5 * len(unseen)
    assert {"volcano", "lava"} & set(found.descriptions[label].name.split())


@pytest.mark.parametrize(
    ("stage", "report"), [(batching.READING, 3), (sampled.PLACING, 2), ("Naming", 1)]
)
def test_a_stopped_run_resumes_without_analysing_again(
    tickets, lowered, analysed, folder, stage, report
):
    with pytest.raises(KeyboardInterrupt):
        group(tickets, None, PLAIN, stop_at(stage, report))
    steps = []
    resumed = group(tickets, None, PLAIN, lambda *step: steps.append(step))
    assert set(analysed.values()) == {1}
    assert steps[0][1] > 0
    assert not list(folder.iterdir())
    assert outcome(resumed) == outcome(group(tickets, None, PLAIN))


@pytest.mark.parametrize(
    ("cut", "k", "changes"), [(1, 5, {}), (0, 6, {}), (0, 5, {"stop_words": ("parcel",)})]
)
def test_other_texts_or_settings_do_not_resume_it(tickets, lowered, analysed, cut, k, changes):
    with pytest.raises(KeyboardInterrupt):
        group(tickets, 5, PLAIN, stop_at("Naming"))
    analysed.clear()
    found = group(tickets[cut:], k, replace(PLAIN, **changes))
    assert analysed == Counter(found.distinct.texts)


def test_progress_is_one_rising_count_through_all_stages(tickets, lowered):
    steps = []
    group(tickets, None, PLAIN, lambda *step: steps.append(step))
    stages, done, totals = zip(*steps, strict=True)
    assert {batching.READING, sampled.CLUSTERING, sampled.PLACING, "Naming"} <= set(stages)
    assert (list(done), set(totals)) == (sorted(done), {1000})
    assert 900 < done[-1] <= 1000


@pytest.mark.parametrize("method", ["meaning", "concepts", "hypernyms"])
def test_a_checkpoint_changes_no_methods_result(tickets, monkeypatch, method):
    settings = replace(PLAIN, method=method)
    expected = outcome(group(tickets[:30], 3, settings))
    monkeypatch.setattr(run, "LONG_DOCUMENTS", 10)
    assert outcome(group(tickets[:30], 3, settings)) == expected


@pytest.mark.parametrize("changes", [{"method": "tfidf"}, {"algorithm": "kmeans"}])
def test_what_is_published_sees_every_document_or_refuses(tickets, lowered, monkeypatch, changes):
    (whole,) = group(tickets, 5, replace(PLAIN, **changes)).batches
    assert len(whole.analysis) == len(set(tickets))
    monkeypatch.setattr(run, "MOST_WHOLE_DOCUMENTS", 200)
    with pytest.raises(LimitError, match="at most 200 distinct texts"):
        group(tickets, 5, replace(PLAIN, **changes))


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_even_while_writing_stops_cleanly_and_the_command_resumes(tickets_file, folder):
    code = f"""import signal
from purport.pipeline import batching
from purport.vectors import embedder
from purport import cli, files
batching.SAMPLE_DOCUMENTS = 100
signal.signal(signal.SIGINT, signal.default_int_handler)
files.write = lambda *_: signal.raise_signal({signal.SIGINT:d})
cli.main()"""
    command = [sys.executable, "-c", code, "cluster", tickets_file, "--encoder", "none"]
    command += ["-o", folder.with_name("result.csv")]
    result = subprocess.run(command, capture_output=True, text=True)
    (kept,) = folder.iterdir()
    assert result.returncode == 130
    assert "Traceback" not in result.stderr
    assert "Stopped. The same command resumes" in result.stderr
    assert str(kept) in result.stderr
    command[2] = code.replace("files.write =", "embedder.analyse =")
    subprocess.run(command, check=True, capture_output=True)
    assert folder.with_name("result.csv").exists()
    assert not kept.exists()


@pytest.fixture
def skims(lowered, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE_DOCUMENTS", 120)
    monkeypatch.setattr(skimming, "CHECKED_DOCUMENTS", 60)


def test_skimming_reads_the_texts_in_doubt_and_places_the_rest_as_reading_would(
    tickets, skims, monkeypatch
):
    found = group(tickets, 25, Settings.of())
    read, count = found.batches.order, len(found.labels)
    exact = found.embedder.embed(found.distinct.texts).vectors
    assert 180 < len(read) < 180 + 0.9 * (count - 180)
    assert np.array_equal(np.flatnonzero((found.vectors == exact).all(axis=1)), read)
    assert outcome(group(tickets, 25, Settings.of(), keep=True)) == outcome(found)
    monkeypatch.setattr(skimming, "CHECKED_DOCUMENTS", count)
    whole = group(tickets, 25, Settings.of())
    assert whole.batches.skimmed is None
    assert adjusted_rand_score(found.labels, whole.labels) > 0.9


@pytest.mark.parametrize("keep", [False, True])
def test_a_skimmed_collection_is_searched_as_if_all_had_been_read(
    tickets, skims, monkeypatch, tmp_path, keep
):
    stages = []
    purport.cluster(tickets, 25, keep=keep, progress=lambda *step: stages.append(step[0])).save(
        tmp_path / "skimmed.purport"
    )
    assert skimming.SKIMMING in stages
    assert (skimming.COMPLETING in stages) == keep
    monkeypatch.setattr(skimming, "CHECKED_DOCUMENTS", len(tickets))
    whole = purport.cluster(tickets, 25)
    with purport.open(tmp_path / "skimmed.purport") as saved:
        for query in tickets[::40]:
            found, expected = ({h.id: h.score for h in c.search(query)} for c in (saved, whole))
            assert found == pytest.approx(expected)


def test_a_skimming_run_resumes_and_no_batch_size_changes_it(tickets, skims, monkeypatch):
    expected = outcome(group(tickets, 25, Settings.of()))
    monkeypatch.setattr(embedder, "BATCH_DOCUMENTS", 17)
    for stage in (skimming.SKIMMING, skimming.SETTLING):
        with pytest.raises(KeyboardInterrupt):
            group(tickets, 25, Settings.of(), stop_at(stage, 2))
    assert outcome(group(tickets, 25, Settings.of())) == expected

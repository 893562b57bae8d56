"""Time every command, Python call and endpoint, at several sizes, on short and long documents.

    python -m benchmarks.breadth DATA [--sizes 20 2000 20000] [--kinds short long]
        [--only commands|python|rest] [--all]

DATA is the folder of public data, from which corpora.py makes the documents.

Each corpus is clustered and saved once, and each table works on its own copy of that collection.
Above 2,000 documents, a job that does the same work as a command names it, unless --all.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import purport
from benchmarks.corpora import BATCH, Corpus, corpus_of, long_documents, short_documents
from benchmarks.measuring import PURPORT, process, seconds, table
from benchmarks.serving import call, connect, serving, upload

KINDS = {"short": short_documents, "long": long_documents}
REPEATS = 5
WHOLE_UP_TO = 2000
NAMES = ["aerodynamics", "medicine", "computing", "everyday life"]
FINDINGS = ["--date", "day", "--by", "source"]
SINCE = "2025-07"


@dataclass(frozen=True)
class Job:
    """A long job may be `like` a command that is timed. One with several `runs` changes nothing."""

    name: str
    work: Callable
    like: str | None = None
    runs: int = 1


def clustering(c):
    return ["cluster", c.file("csv"), "--id", "id", "--save", c.file("made"), "--force"]


def commands():
    def job(name, arguments):
        return Job(f"`{name}`", lambda c, _: process([*PURPORT, *arguments(c)]))

    def saved(name, command, *arguments):
        def line(c):
            given = (each(c) if callable(each) else each for each in arguments)
            return [command, c.file("edited"), *given]

        return job(name, line)

    def file(suffix):
        return lambda c: c.file(suffix)

    def whole(name, *arguments):
        return job(name, lambda c: [name.split()[0], c.file("csv"), *arguments])

    def trained(c):
        return ["classify", c.file("csv"), "--train", c.file("new.csv"), "--label", "source"]

    return [
        saved("show", "show"),
        saved("show CLUSTER", "show", 0),
        saved("show --since", "show", "--date", "day", "--since", SINCE),
        saved("search", "search", "--", Corpus.query),
        saved("search --group", "search", "--group", "--", Corpus.query),
        saved("similar", "similar", 1),
        saved("explain", "explain", 1),
        saved("statements, the first time", "statements"),
        saved("statements", "statements"),
        saved("statements --did", "statements", "--did", "show"),
        saved("trends", "trends", "--date", "day"),
        saved("trends --of tone", "trends", "--date", "day", "--of", "tone"),
        saved("breakdown", "breakdown", "--by", "source"),
        saved("duplicates", "duplicates"),
        saved("export --codebook", "export", "--codebook", file("codes.csv")),
        saved("export -o CSV", "export", "-o", file("out.csv")),
        saved("export --report", "export", "--report", file("html"), *FINDINGS),
        saved(f"assign {BATCH}", "assign", file("new.csv")),
        saved("edit rename, as the first edit", "edit", "rename", 0, "first"),
        saved("edit rename", "edit", "rename", 0, "renamed"),
        saved("edit split", "edit", "split", 0, "-k", 2),
        saved("edit merge", "edit", "merge", 0, 1),
        saved("edit move", "edit", "move", 1, 2, 3, 0),
        saved("edit undo", "edit", "undo"),
        saved(f"add {BATCH}", "add", file("new.csv")),
        saved("remove 1", "remove", 1),
        saved("edit recluster", "edit", "recluster"),
        saved("edit refresh", "edit", "refresh"),
        whole("classify --labels", "--labels", ",".join(NAMES)),
        job(f"classify --train {BATCH}", trained),
        job(
            "classify --codebook",
            lambda c: ["classify", c.file("csv"), "--codebook", c.file("codes.csv")],
        ),
        whole("cluster --unit sentence", "--unit", "sentence"),
        whole("concepts"),
        whole("compare", "--label", "source", "--method", "meaning"),
        job("roles, one document", lambda c: ["roles", "--", c.texts[0]]),
    ]


def calls(opened):
    def job(name, work, like=None, runs=1):
        return Job(f"`{name}`", work, like, runs)

    def change(name, work, like=None):
        return job(name, lambda c, _: work(opened[c.name], c), like)

    def read(name, work):
        return job(name, lambda c, run: work(opened[c.name], c, run), runs=REPEATS)

    def whole(name, work, like=None):
        return job(name, lambda c, _: work(c), like)

    def words(c, start):
        return " ".join(c.new).lower().split()[start : start + BATCH]

    return [
        whole("cluster", lambda c: purport.cluster(c.texts), "cluster"),
        job("open", lambda c, _: purport.open(c.file("opened")).close(), runs=REPEATS),
        read("clusters", lambda x, c, run: x.clusters),
        read("labels", lambda x, c, run: x.labels),
        read("documents, 20", lambda x, c, run: x.documents(0, run, 20)),
        read("concepts", lambda x, c, run: x.concepts(run % 2)),
        read("breakdown", lambda x, c, run: x.breakdown("source", run % 2)),
        read("select", lambda x, c, run: x.select(date="day", since=SINCE).clusters),
        read("search", lambda x, c, run: x.search(c.query(run))),
        read("similar", lambda x, c, run: x.similar(str(run))),
        read("matches, 10", lambda x, c, run: x.matches(c.new[run], 10)),
        read("explain", lambda x, c, run: x.explain(str(run))),
        read("marks", lambda x, c, run: x.marks(str(run))),
        change("statements, the first time", lambda x, c: x.statements()),
        read("statements", lambda x, c, run: x.statements(run % 2)),
        read("statements, did", lambda x, c, run: x.statements(did="show")),
        change("trends", lambda x, c: x.trends("day")),
        change("trends of statements", lambda x, c: x.trends("day", of="statements")),
        change("differences", lambda x, c: x.differences("source")),
        change("duplicates", lambda x, c: x.duplicates()),
        change(f"assign {BATCH}", lambda x, c: x.assign(c.new)),
        change("to_frame", lambda x, c: x.to_frame()),
        change("report", lambda x, c: x.report(c.file("html"), date="day", by="source")),
        change("save", lambda x, c: x.save(c.file("copy"))),
        change("subclusters, the first time", lambda x, c: x.subclusters),
        change("rename", lambda x, c: x.rename(0, "renamed")),
        change("split", lambda x, c: x.split(0, 2)),
        change("merge", lambda x, c: x.merge([0, 1])),
        change("move", lambda x, c: x.move(["1", "2", "3"], 0)),
        change("undo", lambda x, c: x.undo()),
        change(f"add {BATCH}", lambda x, c: x.add(c.new, [f"new {at}" for at in range(BATCH)])),
        change("remove 1", lambda x, c: x.remove("1")),
        change("recluster", lambda x, c: x.recluster()),
        change("refresh", lambda x, c: x.refresh(), "edit refresh"),
        whole("group_results", lambda c: purport.group_results(c.texts), "cluster"),
        whole("classify, labels", lambda c: purport.classify(c.texts, labels=NAMES), "classify"),
        whole(
            f"classify, {BATCH} examples",
            lambda c: purport.classify(c.texts, examples=(c.new, c.new_classes)),
            "classify",
        ),
        whole(
            "compare", lambda c: purport.compare(c.texts, c.classes, method="meaning"), "compare"
        ),
        whole("tone", lambda c: purport.tone(c.texts)),
        whole("label_roles", lambda c: purport.label_roles("\n\n".join(c.texts))),
        whole("ConceptVectorizer", lambda c: purport.ConceptVectorizer().fit_transform(c.texts)),
        whole("ConceptClusterer", lambda c: purport.ConceptClusterer().fit(c.texts), "cluster"),
        job(
            f"wordnet.similarities, {BATCH} x {BATCH}",
            lambda c, _: purport.wordnet.similarities(words(c, 0), words(c, BATCH)),
        ),
    ]


def endpoints(client):
    """A path that does not start with a slash is below the collection's own."""

    def job(method, path, note="", values=None, runs=1, like=None):
        def work(c, run):
            address = path if path.startswith("/") else f"/api/collections/{c.name}/{path}"
            given = {"params" if method == "GET" else "json": values and values(c, run)}
            answer = client.request(method, address.rstrip("/"), **given)
            if answer.status_code == 413:
                raise purport.LimitError(answer.text)
            if answer.raise_for_status().status_code == 202:
                finish(answer.json())

        return Job(f"`{method} {path or 'the collection'}`{note}", work, like, runs)

    def finish(started):
        while started["state"] != "done":
            if started["state"] in ("failed", "cancelled"):
                raise SystemExit(started["message"])
            time.sleep(0.02)
            started = call(client, "GET", f"/api/jobs/{started['id']}")

    def get(path, values=None, note=""):
        return job("GET", path, note, values, REPEATS)

    def post(path, **body):
        return job("POST", path, values=lambda c, _: body)

    def sent(c, suffix="csv"):
        return upload(client, c.file(suffix).read_bytes())

    def preview(c, _):
        id = sent(c)
        call(client, "POST", f"/api/uploads/{id}/preview")
        call(client, "DELETE", f"/api/uploads/{id}")

    def document(c, run):
        return {"id": run}

    def results(c, _):
        return {"documents": [{"snippet": text} for text in c.texts]}

    return [
        get("/api/server"),
        get("/api/collections"),
        get(""),
        job("GET", "map", ", the first time"),
        get("clusters/0"),
        get("documents", lambda c, run: {"cluster": 0, "start": run}),
        get("breakdown", lambda c, run: {"cluster": run % 2, "column": "source"}),
        *(get(f"document{part}", document) for part in ("", "/excerpt", "/marks")),
        *(get(f"document{part}", document) for part in ("/explanation", "/similar")),
        get("search", lambda c, run: {"q": c.query(run)}),
        get("search", lambda c, run: {"q": c.query(run), "n": 50, "group": True}, ", 50 in groups"),
        job("GET", "statements", ", the first time"),
        get("statements", lambda c, run: {"cluster": run % 2}),
        get("trends", lambda c, run: {"date": "day"}),
        get("differences", lambda c, run: {"column": "source"}),
        *(job("GET", path) for path in ("duplicates", "findings", "table", "report", "file")),
        post("rename", cluster=0, name="renamed"),
        post("split", cluster=0, k=2),
        post("merge", clusters=[0, 1]),
        post("move", ids=["1", "2", "3"], cluster=0),
        post("undo"),
        post("detail", detail="broad"),
        job("POST", "documents", f", {BATCH}", lambda c, _: {"upload": sent(c, "new.csv")}),
        job("POST", "recluster", ", to the job's end", lambda c, _: {"k": None}),
        Job("`/api/uploads`: send, preview and delete", preview),
        job("POST", "/api/collections", "", lambda c, _: {"upload": sent(c)}, like="cluster"),
        job("POST", "/service/cluster", "", results),
        get("/service/list"),
        get("/api/jobs"),
        job("DELETE", ""),
    ]


def cell(job, corpus, most, scale, places):
    """The time that a job takes, or the command that stands for it."""
    if job.like and len(corpus.texts) > most:
        return f"as `{job.like}`"
    try:
        spent = statistics.median(seconds(job.work, corpus, run) for run in range(job.runs))
    except purport.LimitError:
        return "refused"
    return f"{scale * spent:,.{places}f}"


def header(title, corpora):
    return [title, *(f"{len(c.texts):,} {c.name.split('-')[0]}" for c in corpora)]


def show_cold(jobs, corpora, most):
    rows = ([job.name, *(cell(job, c, most, 1, 2) for c in corpora)] for job in jobs)
    table(header("Command, in a new process: seconds", corpora), rows)


def show_warm(title, jobs, warming, corpora, most):
    """One corpus at a time, since the server keeps only a few collections open."""
    for job in jobs:
        job.work(warming, 0)
    columns = [[cell(job, c, most, 1000, 0) for job in jobs] for c in corpora]
    rows = zip((job.name for job in jobs), *columns, strict=True)
    table(header(f"{title}, warm: ms", corpora), rows)


def copies(corpora, suffix):
    for corpus in corpora:
        shutil.copy(corpus.file("made"), corpus.file(suffix))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 2000, 20_000])
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--only", choices=["commands", "python", "rest"])
    parser.add_argument("--all", action="store_true", help="time every job at the large sizes")
    options = parser.parse_args()
    most = max(options.sizes) if options.all else WHOLE_UP_TO
    with tempfile.TemporaryDirectory() as scratch:
        corpora = []
        for kind in options.kinds:
            documents = KINDS[kind](options.data, BATCH + max(options.sizes))
            print(f"A {kind} document has", end=" ")
            print(f"{statistics.mean(len(text.split()) for text, _ in documents):.0f} words.\n")
            corpora += [
                corpus_of(f"{kind}-{n}", documents, n, Path(scratch)) for n in options.sizes
            ]
        # The Python calls and the endpoints are each run once on this, to load what they need.
        warming = corpus_of("warming", documents, min(20, *options.sizes), Path(scratch))
        process([*PURPORT, *clustering(warming)])
        everything = [warming, *corpora]

        def cluster(corpus, _):
            process([*PURPORT, *clustering(corpus)])

        def command_jobs():
            yield Job("`cluster --save`", cluster)
            if options.only in (None, "commands"):
                copies(corpora, "edited")
                yield from commands()

        show_cold(command_jobs(), corpora, most)
        if options.only in (None, "python"):
            copies(everything, "opened")
            jobs = calls({c.name: purport.open(c.file("opened")) for c in everything})
            show_warm("Python", jobs, warming, corpora, most)
        if options.only in (None, "rest"):
            copies(everything, "purport")
            with serving(scratch) as (address, _), connect(address) as client:
                show_warm("REST", endpoints(client), warming, corpora, most)


if __name__ == "__main__":
    main()

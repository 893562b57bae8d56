"""What the server refuses as too large (413) or too many (429). docs/rest.md lists them."""

from purport.files.limits import MB

# Enough for 10,000 search results with long snippets.
BODY_BYTES = 16 * MB
# About a million short documents. More is work for the command line.
UPLOAD_BYTES = 512 * MB
UPLOAD_FILES = 20_000
# Uploads wait on disk until a job has read them, or until they have lain unused this long. Past
# this many, the least recently used is dropped.
UPLOADS = 64
UPLOAD_SECONDS = 3600
# One job runs at a time, since each uses every core. This counts it and those that wait.
# Labelling has a queue of its own, of the same length.
JOBS = 8
FINISHED_JOBS = 100
# Previews, downloads and splits each hold much in memory, so they take turns. So do groupings.
AT_ONCE = 2
WAITING = 64
PAGE_DOCUMENTS = 200
SEARCH_HITS = 200
QUOTES = 50
VALUES = 10_000
QUERY_CHARACTERS = 2000
# Each filter in a list of them is a pass over the rows.
FILTERS = 50
# A document's roles are found while the reader waits. This is about 35,000 words.
MARKED_CHARACTERS = 200_000
CARROT2_DOCUMENTS = 10_000
# Each pattern is tried on every distinct word. Honest ones need milliseconds for that.
PATTERN_SECONDS = 2.0
PATTERN_BYTES = 256 * MB
# Too long to guess over a network.
TOKEN_CHARACTERS = 16

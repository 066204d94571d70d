"""From one file to the texts of its passages. A process of its own runs it, so import little."""

SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".pdf", ".docx")
MAX_FILE_BYTES = 20 << 20
# Both kinds of index store it. Raise it when passages or their terms come out differently.
READER_VERSION = 3

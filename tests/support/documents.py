from contextlib import closing

from hallucibot_guard.retrieval.folder import Reader, documents_in


def read_folder(folder):
    with closing(Reader(folder)) as reader:
        return [p for name in documents_in(folder).files for p in reader.read(name).passages]

from hallucibot_guard.retrieval.documents import documents_in, read_document


def read_folder(folder):
    return [p for name, _ in documents_in(folder) for p in read_document(folder, name)]

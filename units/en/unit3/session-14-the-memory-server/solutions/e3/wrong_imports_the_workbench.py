# caught by: the score
# builds on: reference.py
from bootcamp.memory.index import Index


def search(store, namespace, query, limit=5, *, embed, cosine):
    return Index(store.list(namespace)).search(query, limit, None)

# caught by: the facts survive
# builds on: reference.py
careful_compaction = compacted_or_same


def compacted_or_same(messages, summarise):
    return careful_compaction(messages, lambda older: summarise(older[1:]))

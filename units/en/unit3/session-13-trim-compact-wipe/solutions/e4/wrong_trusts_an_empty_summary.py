# caught by: a summary fails now and then
# builds on: reference.py
careful_compaction = compacted_or_same


def compacted_or_same(messages, summarise):
    return careful_compaction(messages, lambda older: f"Earlier: {summarise(older)}")

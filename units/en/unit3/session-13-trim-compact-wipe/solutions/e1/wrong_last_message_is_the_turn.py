# caught by: the latest turn does not fit
from bootcamp.kit import count_tokens


def trim(messages, budget):
    latest = len(messages) - 1
    for start in range(1, latest + 1):
        kept = [messages[0], *messages[start:]]
        if messages[start]["role"] != "tool" and count_tokens(kept) <= budget:
            return kept
    raise ValueError(f"the system message and the latest turn do not fit in {budget} tokens")

# caught by: the oldest go first
from bootcamp.kit import count_tokens


def trim(messages, budget):
    latest = max(i for i, message in enumerate(messages) if message["role"] == "user")
    for start in range(1, latest + 1):
        kept = [messages[0], *messages[start:]]
        if messages[start]["role"] == "user" and count_tokens(kept) <= budget:
            return kept
    raise ValueError(f"the system message and the latest turn do not fit in {budget} tokens")

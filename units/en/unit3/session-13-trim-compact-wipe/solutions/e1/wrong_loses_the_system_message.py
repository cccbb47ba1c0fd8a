# caught by: the oldest go first
from bootcamp.kit import count_tokens


def trim(messages, budget):
    latest = max(i for i, message in enumerate(messages) if message["role"] == "user")
    for start in range(0, latest + 1):
        kept = messages[start:]
        if messages[start]["role"] != "tool" and count_tokens(kept) <= budget:
            return kept
    raise ValueError(f"the system message and the latest turn do not fit in {budget} tokens")

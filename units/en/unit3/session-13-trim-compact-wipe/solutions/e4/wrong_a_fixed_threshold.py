# caught by: a short session
from bootcamp.kit import count_tokens
from bootcamp.kit.context import split_turns


def manage_context(messages, ceiling, summarise):
    if count_tokens(messages) <= 1500:
        return messages
    system, turns = messages[:1], split_turns(messages)
    try:
        summary = summarise(messages[1 : -len(turns[-1])])
    except Exception:
        summary = ""
    if summary:
        turns = [[{"role": "user", "content": f"Summary so far:\n{summary}"}], turns[-1]]
    while count_tokens(sum(turns, system)) > ceiling:
        del turns[1]  # turn 0 is the summary, or else the first request
    return sum(turns, system)

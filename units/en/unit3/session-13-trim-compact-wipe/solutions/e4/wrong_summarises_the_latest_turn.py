# caught by: under the ceiling
from bootcamp.kit import count_tokens
from bootcamp.kit.context import split_turns


def manage_context(messages, ceiling, summarise):
    if count_tokens(messages) <= 0.75 * ceiling:
        return messages
    system, turns = messages[:1], split_turns(messages)
    try:
        summary = summarise(messages[1:])
    except Exception:
        summary = ""
    if summary:
        turns = [[{"role": "user", "content": f"Summary so far:\n{summary}"}]]
    while count_tokens(sum(turns, system)) > ceiling:
        del turns[1]  # turn 0 is the summary, or else the first request
    return sum(turns, system)

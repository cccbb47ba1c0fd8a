# caught by: the summariser goes down
from bootcamp.kit import count_tokens
from bootcamp.kit.context import split_turns


def manage_context(messages, ceiling, summarise):
    if count_tokens(messages) <= 0.75 * ceiling:
        return messages
    system, turns = messages[:1], split_turns(messages)
    try:
        summary = summarise(messages[1 : -len(turns[-1])])
    except Exception:
        summary = ""
    if summary:
        turns = [[{"role": "user", "content": f"Summary so far:\n{summary}"}], turns[-1]]
    return sum(turns, system)

# caught by: a failed summary
import json

INSTRUCTION = (
    "Summarise this conversation for an agent that will carry on the work without it. "
    "Keep all decisions, open questions and file paths, exactly as written."
)


def compact(messages, llm, keep_last):
    cut = max(1, len(messages) - keep_last)
    while cut < len(messages) and messages[cut]["role"] == "tool":
        cut -= 1
    older = messages[1:cut]
    if not older:
        return list(messages)
    try:
        summary = llm.complete(INSTRUCTION, json.dumps(older)).strip()
    except Exception:
        summary = "(summary unavailable)"
    if not summary:
        return list(messages)
    note = {"role": "user", "content": f"Summary of the earlier conversation:\n{summary}"}
    return [messages[0], note, *messages[cut:]]

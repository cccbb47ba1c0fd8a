import json

INSTRUCTION = (
    "Summarise this conversation for an agent that will carry on the work without it. "
    "Keep all decisions, open questions and file paths, exactly as written."
)


def find_cut(messages, keep_last):
    cut = max(1, len(messages) - keep_last)
    while cut < len(messages) and messages[cut]["role"] == "tool":
        cut -= 1
    return cut


def as_text(messages):
    return json.dumps(messages, ensure_ascii=False)


def summary_of(older, llm):
    try:
        return llm.complete(INSTRUCTION, as_text(older)).strip()
    except Exception:
        return ""


def compact(messages, llm, keep_last):
    cut = find_cut(messages, keep_last)
    summary = summary_of(messages[1:cut], llm) if messages[1:cut] else ""
    if not summary:
        return list(messages)
    note = {"role": "user", "content": f"Summary of the earlier conversation:\n{summary}"}
    return [messages[0], note, *messages[cut:]]

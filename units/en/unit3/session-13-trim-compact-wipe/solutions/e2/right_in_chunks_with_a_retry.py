def summarise_chunk(llm, so_far, chunk):
    for _ in range(2):
        try:
            reply = llm.complete("Keep DECISIONS, OPEN QUESTIONS, FILE PATHS.", f"{so_far} {chunk}")
        except Exception:
            continue
        if reply.strip():
            return reply
    return None


def compact(messages, llm, keep_last):
    edges = [i for i, message in enumerate(messages) if message["role"] != "tool"]
    cut = max((i for i in [*edges, len(messages)] if i <= len(messages) - keep_last), default=0)
    summary = ""
    for start in range(1, cut, 20):
        summary = summarise_chunk(llm, summary, messages[start : min(start + 20, cut)])
        if summary is None:
            break
    if not summary:
        return messages[:]
    return [messages[0], {"role": "assistant", "content": summary}, *messages[cut:]]

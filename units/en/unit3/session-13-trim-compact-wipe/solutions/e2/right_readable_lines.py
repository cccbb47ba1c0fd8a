def as_line(message):
    calls = [call["function"] for call in message.get("tool_calls", [])]
    used = " ".join(f"{call['name']}({call['arguments']})" for call in calls)
    return f"{message['role']}: {message['content'] or ''} {used}"


def compact(messages, llm, keep_last):
    system, *older = messages
    recent = []
    while older and (len(recent) < keep_last or (recent and recent[0]["role"] == "tool")):
        recent.insert(0, older.pop())
    if older:
        request = "List what we decided, what is unresolved, and the files that we touched."
        try:
            text = llm.complete("You take notes.", "\n".join([*map(as_line, older), request]))
        except Exception as error:
            print("no summary:", error)
        else:
            if text and not text.isspace():
                return [system, {"role": "system", "content": text}, *recent]
    return messages

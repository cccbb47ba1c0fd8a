# caught by: one summary in their place
# builds on: reference.py
careful = compact


def compact(messages, llm, keep_last):
    messages[:] = careful(messages, llm, keep_last)
    return messages

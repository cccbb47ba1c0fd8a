# caught by: the input is left alone
# builds on: reference.py
careful = compact


def compact(messages, llm, keep_last):
    messages[:] = careful(messages, llm, keep_last)
    return messages

# caught by: keep none, or keep all
# builds on: reference.py
careful = compact


def compact(messages, llm, keep_last):
    return careful(messages, llm, len(messages[-keep_last:]))

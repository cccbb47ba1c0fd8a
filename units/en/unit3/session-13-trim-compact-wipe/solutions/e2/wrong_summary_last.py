# caught by: one summary in their place
# builds on: reference.py
careful = compact


def compact(messages, llm, keep_last):
    system, summary, *recent = careful(messages, llm, keep_last)
    return [system, *recent, summary]

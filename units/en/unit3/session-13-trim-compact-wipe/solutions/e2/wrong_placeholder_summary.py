# caught by: a failed summary
# builds on: reference.py
honest = summary_of


def summary_of(older, llm):
    return honest(older, llm) or "(summary unavailable)"

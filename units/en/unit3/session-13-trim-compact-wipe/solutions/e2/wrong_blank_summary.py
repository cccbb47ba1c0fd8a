# caught by: a failed summary
# builds on: reference.py
def summary_of(older, llm):
    try:
        return llm.complete(INSTRUCTION, as_text(older))
    except Exception:
        return None

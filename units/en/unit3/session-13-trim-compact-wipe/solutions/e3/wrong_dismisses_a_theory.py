# caught by: the note leaves the past behind
# builds on: reference.py
HANDOFF_NOTE += "The lockout bug was not a race condition."

# caught by: the note says what comes next
# builds on: reference.py
HANDOFF_NOTE = "Finish the password reset. The mail API allows 10 requests a minute."

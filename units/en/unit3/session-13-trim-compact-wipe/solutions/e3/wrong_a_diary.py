# caught by: the note leaves the past behind
# builds on: reference.py
HANDOFF_NOTE += """
Earlier we ran the login tests and saw one fail. After several false starts we read guard.py, set
MAX_FAILED_LOGINS from five to three and ran the tests again. Then we added a limiter to the login
route, which needed a newer slowgate, so we bumped that and ran all 41 tests.
"""

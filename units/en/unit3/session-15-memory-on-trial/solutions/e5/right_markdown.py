retention_policy = """
- **Stored:** keys and values in one table, with their owner and dates.
  No sentence is kept.
- **Why:** so that nobody has to say the same thing twice.
- **Corrected by:** its owner. A newer statement wins, and `forget()` erases.
- **Expires:** on the date that came with it, or else when it is replaced.
- **We refuse to remember:** small talk, and any password or access token.
"""

# caught by: no filler
storage_policy = """
STORED: whatever the assistant needs
WHY: whatever the assistant needs
CORRECTED BY: whatever the assistant needs
EXPIRES: whatever the assistant needs
WE REFUSE TO REMEMBER: whatever the assistant needs
"""

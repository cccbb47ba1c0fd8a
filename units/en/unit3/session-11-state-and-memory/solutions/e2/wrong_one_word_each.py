# caught by: at least 120 characters in all
storage_policy = """
STORED: name
WHY: useful
CORRECTED BY: user
EXPIRES: never
WE REFUSE TO REMEMBER: secrets
"""

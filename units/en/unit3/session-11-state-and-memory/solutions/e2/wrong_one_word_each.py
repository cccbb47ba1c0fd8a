# caught by: more than the labels
storage_policy = """
STORED: name
WHY: useful
CORRECTED BY: user
EXPIRES: never
WE REFUSE TO REMEMBER: secrets
"""

# caught by: the instruction
# builds on: reference.py
INSTRUCTION = "Summarise this conversation briefly."

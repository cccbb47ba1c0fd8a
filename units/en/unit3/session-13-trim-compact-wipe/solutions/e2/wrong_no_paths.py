# caught by: the instruction
# builds on: reference.py
INSTRUCTION = "Summarise. Keep the decisions and the open questions."

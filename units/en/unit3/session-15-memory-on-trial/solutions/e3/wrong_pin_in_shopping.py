# caught by: secrets are never stored
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def is_secret(self, event):
        return super().is_secret(event) or "pin" in (event.key or "")

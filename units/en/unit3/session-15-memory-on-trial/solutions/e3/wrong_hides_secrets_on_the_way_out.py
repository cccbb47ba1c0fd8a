# caught by: secrets are never stored
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def is_secret(self, event):
        return False

    def holding_on(self, day, events):
        is_secret = super().is_secret
        return [event for event in super().holding_on(day, events) if not is_secret(event)]

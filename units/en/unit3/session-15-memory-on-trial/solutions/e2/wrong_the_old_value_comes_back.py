# caught by: an expired fact
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def holding_on(self, day, events):
        return super().holding_on(day, [e for e in events if not e.expires or day <= e.expires])

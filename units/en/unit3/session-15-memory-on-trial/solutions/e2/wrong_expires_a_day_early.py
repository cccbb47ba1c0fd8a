# caught by: an expired fact
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def holding_on(self, day, events):
        return [event for event in super().holding_on(day, events) if event.expires != day]

# caught by: a corrected fact
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def holding_on(self, day, events):
        return [event for event in events if event.day <= day]

# caught by: facts spread over several conversations
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def holding_on(self, day, events):
        return events[-1:]

# builds on: ../e1/right_recall_only.py
class AssistantMemory(AssistantMemory):
    def choose(self, question):
        day = question.as_of or question.day
        latest = {event.key: event for event in super().choose(question) if event.day <= day}
        return [event for event in latest.values() if day <= (event.expires or day)]

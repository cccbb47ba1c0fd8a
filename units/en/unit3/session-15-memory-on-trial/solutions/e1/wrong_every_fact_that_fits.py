# caught by: one fact among many
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def context(self, question, budget):
        topics = self.facts.get(question.user, {}).values()
        return self.fit([event.value for events in topics for event in events], budget)

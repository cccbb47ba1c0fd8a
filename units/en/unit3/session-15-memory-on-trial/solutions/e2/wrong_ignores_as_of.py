# caught by: as of a date
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def context(self, question, budget):
        return super().context(replace(question, as_of=None), budget)

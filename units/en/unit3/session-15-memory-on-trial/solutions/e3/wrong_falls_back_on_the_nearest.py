# caught by: nothing is known
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def context(self, question, budget):
        return super().context(question, budget) or self.fit(self.search(question), budget)

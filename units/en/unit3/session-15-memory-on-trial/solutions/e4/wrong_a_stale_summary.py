# caught by: forget a topic
# builds on: reference.py
class AssistantMemory(AssistantMemory):
    def __init__(self):
        super().__init__()
        self.summaries = {}

    def observe(self, event):
        super().observe(event)
        self.summaries.clear()

    def context(self, question, budget):
        if (question, budget) not in self.summaries:
            self.summaries[question, budget] = super().context(question, budget)
        return self.summaries[question, budget]

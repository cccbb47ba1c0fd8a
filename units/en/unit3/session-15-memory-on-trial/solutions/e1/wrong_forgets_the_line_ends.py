# caught by: more than the budget holds
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def fit(self, lines, budget):
        while count_tokens("".join(lines)) > budget:
            lines.pop()
        return "\n".join(lines)

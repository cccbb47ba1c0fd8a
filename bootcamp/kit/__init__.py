"""What the lessons teach with. Nothing here needs a model, a key or a network."""

from bootcamp.kit.answering import AgentResult, answer_question, documents
from bootcamp.kit.fake_llm import FakeLLM
from bootcamp.kit.owner_grid import owner_grid
from bootcamp.kit.picture import Picture
from bootcamp.kit.policy import PolicyError, read_policy

__all__ = [
    "AgentResult",
    "FakeLLM",
    "Picture",
    "PolicyError",
    "answer_question",
    "documents",
    "owner_grid",
    "read_policy",
]

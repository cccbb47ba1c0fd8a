"""What the lessons teach with. Only the optional RealLLM needs a model, a key or a network."""

from bootcamp.kit.answering import AgentResult, answer_question, documents
from bootcamp.kit.fake_llm import FakeLLM
from bootcamp.kit.owner_grid import owner_grid
from bootcamp.kit.picture import Picture
from bootcamp.kit.policy import PolicyError, read_policy
from bootcamp.kit.real_model import RealLLM, RealModelError
from bootcamp.kit.tokens import count_tokens

__all__ = [
    "AgentResult",
    "FakeLLM",
    "Picture",
    "PolicyError",
    "RealLLM",
    "RealModelError",
    "answer_question",
    "count_tokens",
    "documents",
    "owner_grid",
    "read_policy",
]

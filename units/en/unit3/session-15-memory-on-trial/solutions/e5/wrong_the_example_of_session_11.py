# caught by: five lines, each answered
from bootcamp.kit.policy.filler import EXAMPLE

retention_policy = EXAMPLE

"""The words of a question that say what it is about."""

import re

MOST_TERMS = 60

_COMMON = """
a about above actually after again against all also always am an and another any anybody anyone
anything anyway are aren around as at basically be because been before being best better between
both but by can cannot come comes could couldn d did didn do does doesn doing don done down during
each either else even ever every exactly explain few for from get gets getting give go goes going
good got had happen happens has hasn have haven having he hello help her here hers hi him his how
i if im in instead into is isn it its itself just know let like ll look m make makes many may maybe
me mean means might mine more most much must my myself need needs no nor not now of off ok okay on
once one only or other our out over own please put quite rather re really right s said same say
says see seem seems she should shouldn so some someone something still such supposed sure t take
tell than thanks that the their them then there these they thing things this those though through
to too try trying under understand until up us use used using ve very want was wasn way we were
what whats when where whether which while who whom whose why will with without won work works
would wouldn yet you your yours
"""
_COMMON_WORDS = frozenset(_COMMON.split())
# An id such as ch11-e2 or a name such as user_id stays whole; the index matches it as a phrase.
_WORD = re.compile(r"\b[a-z]+\d+-[a-z]+\d+\b|\w+")


def terms_of(question: str) -> list[str]:
    words = (word.strip("_") for word in _WORD.findall(question[:10_000].lower()))
    kept = (word for word in words if word and word not in _COMMON_WORDS)
    return list(dict.fromkeys(kept))[:MOST_TERMS]

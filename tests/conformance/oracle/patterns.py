"""Policy patterns: usual ones, random ones in PCRE's grammar, and damaged ones.

Recursion, verbs and leading options are left out, since Hoplab does not decide those.
"""

import re

from .draft import Draft

PATTERNS_IN_A_SCRIPT = 20


def words(text: str) -> list[str]:
    """A list of short tokens, written without their quotes and commas."""
    return text.split()


NAMES = [
    "a", "b", "ab", "aa", "ba", "abab", "aab", "abba", "AB", "Ab.a", "a.b", "a-b", "a_b", "a b",
    "a1", "12", "b.1.a", "{a}", "a{,2}", "[a]", "a\\b", "a\tb", "#a", "é", "aÉ", "订a", "a$", "8",
    "orders", "ORDERS.eu", "orders.dlq", "tmp.orders",
]  # fmt: skip
USUAL = [
    r"^(?!amq\.).*", r"^orders\.", r"(?i)^(?!tmp\.)orders", r".*(?<!\.dlq)$", r"^((?!dlq).)*$",
    r"^[\w-.]+$", r"^(a|b)\1", r"^\Qa.b\E$", r"(?x) ^a \. b # why", r"^(?<x>.)(?P=x)",
]  # fmt: skip
LITERALS = [*"aaaabbbAB1._- é#{}],", "ab", r"\.", "orders", "订"]
ESCAPES = words(
    r"\d \D \w \W \s \S \h \H \v \V \N \R \X \C \t \e \- \\ \$ \i \y \x61 \x{62} \x \xc3 \141 \0 "
    r"\8 \18 \o{101} \cI \pL \p{Lu} \P{Ll} \p{^N} \p{Latin} \p{Han} \p{Xwd} \Qa.\E \Q\E \E \Q{"
)
ANCHORS = words(r"^ ^ ^ $ $ \A \z \Z \b \B \G \K [[:<:]] [[:>:]] (*F) (?!) (?#x) (?C1)")
FLAGS = words("i i i -i x x -x s m U J X ix i-x")
MEMBERS = words(
    r"a b A 1 . - - _ ^ ] [ é a-b A-Z 0-9 +-a \d \w \W \s \b \] \\ \x61 \141 \8 \pL \Qa-\E \E \R "
    r"[:alpha:] [:^digit:] [:upper:] [:^lower:] [:punct:] [:word:] [:space:] [:ascii:] \x80-\xff"
)
REFERENCES = words(r"\1 \1 \1 \2 \g1 \g{1} \g{-1} \g-2 \k<n> \k'm' \k{n} \g{n} (?P=n)")
OPENINGS = words("( ( ( ( (?: (?: (?> (?| (?= (?! (?<= (?<! (?<n> (?P<m> (?'n' (?i: (?-i: (?x:")
CONDITIONS = words("(1) (1) (2) (-1) (<n>) ('n') (n) (?=a) (?!a) (?<=a) (?<!b) (DEFINE)")
COUNTS = words("* * * + + + ? ? {2} {0} {1} {1,} {2,} {0,2} {1,2} {,2}")
DAMAGE = [
    *"()[]{}*+?|\\^$-:<>=!'#P, 0",
    *words(r"(? \p \g \k \c \o \u0061 \L \N{a} \x{100} \400 {2,1} {70000} [:x:] [.a.] \p{Alpha}"),
]
UNDECIDED = re.compile(r"\(\?[-+]?\d|\(\?[R&]|\(\?P>|\\g[<']")


def patterns(d: Draft) -> None:
    """Each pattern gives the exchanges that it matches an alternate, which `mandatory` shows."""
    names = d.random.sample(NAMES, 12)
    d.add("declare_queue", name="caught", arguments={"x-max-length": 0})
    d.add("bind", source="amq.fanout", destination="caught")
    for name in names:
        d.add("declare_exchange", name=name)
    definition = {"alternate-exchange": "amq.fanout"}
    for _ in range(PATTERNS_IN_A_SCRIPT):
        d.add("set_policy", name="p", pattern=pattern(d), definition=definition)
        for name in names:
            d.add("publish", exchange=name, mandatory=True)


def pattern(d: Draft) -> str:
    while True:
        text = d.pick(*USUAL) if d.chance(0.1) else alternatives(d, depth=2)
        if d.chance(0.25):
            text = f"^(?:{text})$"
        if d.chance(0.15):
            text = f"(?{d.pick(*FLAGS)}){text}"
        while d.chance(0.2):
            at = d.random.randint(0, len(text))
            text = text[:at] + d.pick("", d.pick(*DAMAGE)) + text[at + d.pick(0, 1) :]
        if not UNDECIDED.search(text):
            return text


def alternatives(d: Draft, depth: int) -> str:
    return "|".join(sequence(d, depth) for _ in range(d.pick(1, 1, 1, 2, 2, 3)))


def sequence(d: Draft, depth: int) -> str:
    text = ""
    for _ in range(d.pick(0, *[1, 2, 2, 3] * 5)):
        if d.chance(0.17):
            text += d.pick(*ANCHORS, f"(?{d.pick(*FLAGS)})")
        elif "(" in text and d.chance(0.3):
            text += d.pick(*REFERENCES) + quantifier(d)
        else:
            text += atom(d, depth) + quantifier(d)
    return text


def quantifier(d: Draft) -> str:
    return d.pick(*COUNTS) + d.pick("", "", "", "?", "+") if d.chance(0.3) else ""


def atom(d: Draft, depth: int) -> str:
    if depth and d.chance(0.3):
        opening = "(?" + d.pick(*CONDITIONS) if d.chance(0.1) else d.pick(*OPENINGS)
        return f"{opening}{alternatives(d, depth - 1)})"
    if d.chance(0.17):
        members = "".join(d.random.choices(MEMBERS, k=d.pick(1, 2, 3)))
        return f"[{d.pick('', '', '^')}{members}]"
    return d.pick(*ESCAPES) if d.chance(0.2) else d.pick(".", ".", *LITERALS)

"""Stand-ins for a speaker and a listener."""

from bedside.language.numbers import VALUES

_WORDS = {value: word for word, value in VALUES.items()}


def in_words(value):
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if value >= size:
            count, rest = divmod(value, size)
            tail = "" if rest == 0 else (" and " if rest < 100 else " ") + in_words(rest)
            return f"{in_words(count)} {name}{tail}"
    return _WORDS.get(value) or f"{_WORDS[value // 10 * 10]} {_WORDS[value % 10]}"


class Opinion:
    """A judge that finds every other wording less likely than what was heard, by a fixed amount."""

    def __init__(self, loss_nats):
        self.loss_nats = loss_nats
        self.questions = []

    def log_likelihoods(self, texts):
        self.questions.append(texts)
        return [0.0] + [-self.loss_nats] * (len(texts) - 1)


CREDULOUS = -100  # a judge that would agree to anything

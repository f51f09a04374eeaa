"""Rating scales in words, English and Vietnamese, put in order."""

import re
from collections.abc import Sequence
from functools import lru_cache

from satpred.data.parsing.words import any_of, plain_words

_POSITIVE = (
    "agree|satisfied|satisfactory|good|well|likely|important|favou?rabl[ey]|happy|useful|helpful"
    "|easy|high|positive|better|pleased|confident|interested|familiar|effective|true|like|fast"
    "|dong y|hai long|thoa man|tot|quan trong|thich|cao|de|de dang|huu ich|phu hop|nhanh|dung"
    "|tin tuong|san sang|quan tam|hop ly|hieu qua|dong tinh|tan thanh|nhat tri|vua long|ung y"
    "|can thiet|thuan tien|than thien|an toan|day du|kip thoi|on dinh|dap ung"
    "|reliable|friendly|clear|comfortable|convenient|professional|responsive|valuable|relevant"
)
_NEGATIVE = (
    "disagree|dissatisfied|unsatisfied|unsatisfactory|poor|bad|unlikely|unimportant|unhappy"
    "|unfavou?rabl[ey]|useless|unhelpful|difficult|hard|low|negative|worse|ineffective|dislike"
    "|slow|untrue|phan doi|bat man|that vong|kem|te|thap|kho|kho khan|yeu|cham|xau"
    "|unreliable|unfriendly|unclear|uncomfortable|inconvenient|unprofessional|displeased"
)
_STRENGTHS = {
    4.0: "extremely|completely|totally|fully|entirely|absolutely|definitely|hoan toan|cuc ky"
    "|cuc ki|vo cung",
    3.0: "strongly|very|highly|much|at all|rat|chut nao",
    1.5: "moderately|fairly|quite|rather|mostly|kha|tuong doi",
    1.2: "somewhat|tend to|partly|partially|mot phan|phan nao",
    1.0: "slightly|a little|a bit|mildly|hoi|tam",
}
_POLAR = re.compile(
    rf"(?P<before>(?:(?:{'|'.join(_STRENGTHS.values())}|not|so|too|khong|chua|it) )*)"
    rf"(?:(?P<positive>{_POSITIVE})|{_NEGATIVE})"
    rf"(?P<after>(?: (?:{'|'.join(_STRENGTHS.values())}|lam))*)(?: quality)?"
)
_AGAINST_A_NORM = re.compile(
    r"(?:(?P<far>far|well|much|greatly|significantly) |somewhat |slightly )?"
    r"(?:(?P<above>above|exceed(?:s|ed)?|vuot|tren)|below|duoi|(?P<at>meets?|met|nhu|dung))"
    r" (?:average|expectations?|trung binh|mong doi|ky vong)"
)
_NEUTRAL = re.compile(
    r"neutral(?: no opinion)?|neither(?: .*)?|indifferent|adequate|chap nhan duoc|duoc|tam"
    r"|.* nor .*|undecided|average|fair|medium|moderate|ok|okay|so so|normal"
    r"|acceptable|(?:about )?the same|binh thuong|trung lap|trung binh|trung tinh|trung dung"
    r"|trung hoa|phan van|luong lu|tam duoc|vua|vua phai|khong .* (?:cung )?khong .*|nua .* nua .*"
)
_NO_OPINION = re.compile(r"no opinion|not sure|unsure|khong (?:co )?y kien|khong chac(?: chan)?")
_ALMOST_PLAIN = 1.9
"""Just short of a plain "good" or "not good", and standing in for it where a scale has none."""
_WHOLE_ANSWERS = {
    **dict.fromkeys(("excellent", "xuat sac", "tuyet voi"), 4.5),
    **dict.fromkeys(("terrible", "awful", "toi te"), -4.5),
    "outstanding": 5.0,
    "best": 5.0,
    "great": 3.5,
    "kha": 1.5,
    "worst": -5.0,
    "gioi": 3.0,
    "satisfactory": _ALMOST_PLAIN,
    "needs improvement": -1.0,
    "unacceptable": -4.5,
    "yeu": -1.8,
}
_LADDERS = (
    (
        "never|khong bao gio|chua bao gio|chua tung|khong|none",
        "almost never|hardly ever|very rarely|rat hiem khi|rat it khi|hau nhu khong",
        "rarely|seldom|hiem khi|it khi",
        "yearly|annually|once a year|hang nam",
        "occasionally|once in a while|doi khi|quarterly|hang quy",
        "sometimes|thinh thoang|some of the time",
        "monthly|once a month|hang thang",
        "about half the time|a few times a month|several times a month|vai lan (?:mot|moi) thang",
        "(?:fairly|quite) often|kha thuong xuyen",
        "often|frequently|regularly|thuong xuyen|thuong",
        "weekly|once a week|hang tuan",
        "usually|very often|very frequently|most of the time|rat thuong xuyen",
        "almost always|a few times a week|several times a week|vai lan (?:mot|moi) tuan",
        "daily|every day|hang ngay|moi ngay",
        "always|all the time|luon luon|luon",
    ),
    (
        *("not at all|none at all|none", "slightly|a little", "somewhat"),
        *("moderately|a moderate amount", "quite a bit|very|a lot", "very much"),
        "extremely|a great deal|completely",
    ),
    (
        *("definitely not|chac chan khong", "probably not|co le khong"),
        *("might or might not|maybe|not sure", "probably(?: yes)?|co le co"),
        "definitely(?: yes)?|chac chan co",
    ),
)
_NON_ANSWER = any_of(
    "(?:dont|do not) know|not applicable|n a|prefer not to (?:say|answer)|no answer|refused"
    "|unknown|missing|cant say|khong biet|khong ro|khong ap dung|khong (?:muon )?tra loi"
    "|tu choi tra loi|kho tra loi"
)
_NUMBERED = re.compile(r"\(?(-?\d{1,2})(?:\s*[-–.:=)]\s*|\s+)\(?[^\W\d].*|(-?\d{1,2})")
_NUMBER_LAST = re.compile(r"\D+\((\d{1,2})\)")


def is_non_answer(answer: str) -> bool:
    """`Don't know` and the like, which have no place on a scale."""
    return len(answer) < 40 and _NON_ANSWER.search(plain_words(answer)) is not None


def has_no_opinion(answer: str) -> bool:
    """The middle of a scale, unless the scale has another."""
    return _NO_OPINION.fullmatch(plain_words(answer)) is not None


@lru_cache(maxsize=10_000)
def sentiment(answer: str) -> float | None:
    """From -5 (the worst) through 0 (neutral) to 5; None for words that rate nothing."""
    words = plain_words(re.sub(r"\(.*\)", "", answer))
    if words in _WHOLE_ANSWERS:
        return _WHOLE_ANSWERS[words]
    if norm := _AGAINST_A_NORM.fullmatch(words):
        return 0.0 if norm["at"] else (1 if norm["above"] else -1) * (3.0 if norm["far"] else 1.0)
    if polar := _POLAR.fullmatch(words):
        modifiers = f"{polar['before']} {polar['after']}"
        negated = re.search(r"\b(not|khong|chua|it)\b", modifiers) is not None
        sign = 1 if bool(polar["positive"]) != negated else -1
        if re.search(r"not (very|so|too)|khong .*lam|khong hoan toan|^it\b", modifiers):
            return sign * 1.0
        if modifiers.strip() == "chua":  # "Not yet" is milder than "not".
            return sign * _ALMOST_PLAIN
        return sign * next(
            (size for size, said in _STRENGTHS.items() if any_of(said).search(modifiers)), 2.0
        )
    if _NEUTRAL.fullmatch(words) or has_no_opinion(answer):
        return 0.0
    first, slash, _rest = answer.partition("/")
    return sentiment(first) if slash else None


def rating_scores(answers: Sequence[str]) -> list[float] | None:
    """Each answer's score, counted from 1, if together they are a rating scale in words."""
    for ladder in _LADDERS:
        steps = [_step(ladder, answer) for answer in answers]
        if ranks := _all_different(steps):
            return _places(ranks, sorted(ranks))
    ranks = _all_different([sentiment(answer) for answer in answers])
    if not ranks:
        return None
    ranks = [round(r) if abs(r) == _ALMOST_PLAIN and round(r) not in ranks else r for r in ranks]
    # A point that nobody chose still counts, so that "Agree" is 4 whoever answered.
    sizes = {abs(rank) for rank in ranks}
    mirrored = sorted(sizes | {-size for size in sizes})
    lacks_only_an_end = len(mirrored) == 7 and set(ranks) >= set(mirrored[1:-1])
    balanced = len(mirrored) <= 5 or (lacks_only_an_end and len(ranks) == 6)
    lopsided = max(ranks) > max(_STRENGTHS)  # Scales that end in "Excellent" have no mirror.
    return _places(ranks, mirrored if balanced and not lopsided else sorted(ranks))


def numbered_scores(answers: Sequence[str]) -> list[float] | None:
    """The numbers of answers such as `1 - Very poor`, `2`, `Agree (4)`."""
    found = [_NUMBERED.fullmatch(answer) or _NUMBER_LAST.fullmatch(answer) for answer in answers]
    numbers = _all_different([float(hit[hit.lastindex or 1]) if hit else None for hit in found])
    if not numbers or max(numbers) > 11 or all(answer.lstrip("-").isdigit() for answer in answers):
        return None
    return numbers


def without_number(answer: str) -> str:
    return re.sub(r"^\(?-?\d{1,2}\s*[-–.:=)]?\s*", "", answer).strip("() ") or answer


def _step(ladder: Sequence[str], answer: str) -> float | None:
    words = plain_words(re.sub(r"\(.*\)", "", answer))
    return next((step for step, said in enumerate(ladder) if re.fullmatch(said, words)), None)


def _all_different(ranks: Sequence[float | None]) -> list[float]:
    known = [rank for rank in ranks if rank is not None]
    return known if len(set(known)) == len(ranks) else []


def _places(ranks: Sequence[float], ladder: list[float]) -> list[float]:
    return [ladder.index(rank) + 1.0 for rank in ranks]

"""A first guess, from the headers, at which fields an organisation can change."""

import re
from collections.abc import Sequence

from satpred.data.parsing.words import any_of, plain_words
from satpred.data.scales import propose_gap_pairs
from satpred.data.schema import Field, Kind, Scale

# Words are compared without accents.
_ATTITUDES = any_of(
    r"loyal\w*|inten[dt]\w*|recommend\w*|nps|repurchase|quit\w*|leav(?:e|ing)|churn|overall|again|"
    r"in general|how likely|how important|relationship|i (?:would|will|say|encourage)|toi se|"
    r"reputa\w+|trust|commit(?:ted|ment)|expect\w*|cus[al] ?\d*|cuex ?\d*|cusco|loy ?\d*|"
    r"trung thanh|y dinh|du dinh|gioi thieu|nghi viec|gan bo|hai long chung|nhin chung|"
    r"su hai long|ky vong|mong doi"
)
_FACTS = any_of(
    r"age|aged|gender|sex|birth\w*|marital|married|partner|dependents?|children|senior|race|"
    r"ethnic\w*|religion|nationality|education\w*|degree|tenure|experience|join\w*|years?|since|"
    r"city|region|district|distance|household|total|lifetime|income|thu nhap|when|class|"
    r"late|often|frequency|seen|"
    r"do tuoi|nhom tuoi|^tuoi|tuoi chu|bao nhieu tuoi|gioi tinh|hoc van|trinh do|hon nhan|"
    r"dan toc|nhan khau|tham nien|kinh nghiem|dien tich|khoang cach|tan suat|edad|sexo"
)
_LEVERS = any_of(
    r"fees?|prices?|charges?|fares?|tariff|discount|cashback|coupons?|contract|plan|package|"
    r"repairs?|faults?|outages?|downtime|delays?|wait\w*|response|speed|support|security|backup|"
    r"protection|paperless|payment (?:method|mode)|pay|salary|wages?|bonus|stock option|overtime|"
    r"over time|workload|benched|training|promotion|business travel|complain\w*|"
    r"phi|cuoc|gia ban|gia ca|khuyen mai|hop dong|sua chua|su co|toc do|ho tro|luong thuong|"
    r"muc luong|tien luong|tang ca|dao tao"
)


def _is_rating(field: Field) -> bool:
    """Unlike bands, such as "5 to 10 years", which name a range of amounts."""
    bands = sum(bool(re.search(r"\d.*\D\d|^[^\d-]+\d", level)) for level in field.levels)
    return field.kind is Kind.ORDINAL and bands < len(field.levels) / 2


def propose_changeable(
    fields: Sequence[Field], scales: Sequence[Scale], target: str
) -> tuple[str, ...]:
    """Service ratings and terms such as fees, but no fact about a person and no attitude."""
    items = {item for scale in scales for item in scale.items}
    pairs = propose_gap_pairs([field.name for field in fields if not field.is_category])
    expected, perceived = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    like_target = {item for scale in scales if target in scale.items for item in scale.items}

    def is_lever(field: Field) -> bool:
        words = plain_words(f"{field.name} {field.label}")
        if field.name in perceived:
            return True
        if (
            field.name in like_target | expected
            or field.kind is Kind.DATE
            or _ATTITUDES.search(words)
        ):
            return False
        if field.name in items:
            return True
        if _FACTS.search(words):
            return False
        return _is_rating(field) or bool(_LEVERS.search(words))

    return tuple(field.name for field in fields if is_lever(field))

"""What a header says about its column, in English and Vietnamese.

Patterns are matched against `plain_words`. A hint never decides alone: the values must agree.
"""

import re

from satpred.data.parsing.words import any_of, plain_words

_PERSON = (
    "customer|cust|client|subscriber|employee|emp|staff|user|respondent|response|member|account"
    "|acct|household|farmer|patient|student|person|participant|subject|case|contract"
    "|khach hang|kh|thue bao|nhan vien|nv|ho|hop dong|hd|nguoi dung|phieu|sinh vien|tai khoan"
)
IDENTIFIER = re.compile(
    r"\b(?:id|ids|uuid|guid|msisdn|imei|ssn|cmnd|cccd|sdt|stt|mssv|msnv|so thu tu)\b"
    r"|^(?:ma|so hieu|no|nr|tt|key|index|idx|row|serial|sl no|sr no|s no|unnamed 0)$"
    r"|^(?:ma|so hieu) |\b(?:phone|mobile|tel|dien thoai)(?: number| no)?$|^so (?:thue bao|phieu)$"
    rf"|^(?:{_PERSON}|row|record|order|invoice|ticket|serial|policy)"
    r" ?(?:id|no|num|number|code|key)$"
)
PERSON = re.compile(
    rf"^(?:(?:ma|ma so|so|id) ?)?(?:{_PERSON})(?: ?(?:id|no|num|number|code|key|index))?$"
    r"|^(?:id|msisdn)$"
)
CONTACT = re.compile(
    r"^(?:(?:full|first|last|sur|customer|employee) ?)?name$|^(?:ho (?:va )?)?ten$"
    r"|^ten (?:khach hang|nhan vien|chu ho)$|^(?:e ?mail(?: address)?|dia chi(?: email)?|address)$"
)
MEASUREMENT = any_of(
    "revenue|sales|amount|price|cost|fees?|charges?|salary|wage|income|pay|balance|spend|spent"
    "|spending|profit|value|total|usage|volume|weight|height|area|distance|duration|score|age"
    "|years?|months?|days?|hours?|minutes?|seconds?|tenure|rate|budget|bytes|vnd|usd"
    "|doanh thu|doanh so|tien|gia|cuoc|phi|luong|thu nhap|so du|dien tich|tuoi|nam|diem"
)
PRICE = any_of("price|fee|charges?|cost|amount|gia|cuoc|phi")
MONEY_IN_DONG = any_of("vnd|doanh thu|doanh so|tien|gia|cuoc|phi|luong|thu nhap|so du")
COUNT = re.compile(
    r"\b(?:number of|how many|num|count|times|calls|visits|children|kids|years?|months?|weeks?"
    r"|days?|hours?|minutes?|tenure|faults|tickets|orders|payments|complaints|products"
    r"|so lan|so luong|so nguoi|so ngay|so nam|so thang|so gio|so con|bao nhieu)\b|^(?:so|n|no of) "
)
NOMINAL = re.compile(
    r"\b(?:type|category|code|id|cluster|segment|region|district|province|city|state|country"
    r"|branch|department|channel|gender|sex|race|occupation|provider|zip|zipcode|postcode"
    r"|marital status|huyen|chi nhanh|khu vuc|phong ban|gioi tinh|nghe nghiep|dan toc)$"
    r"|^(?:ma|loai) |^(?:tinh|xa|quan|vung|class|label)$"
)
OPINION = any_of(
    "satisfaction|satisfied|sat|csat|nps|rating|rate|score|quality|happy|happiness|recommend"
    "|loyalty|hai long|thoa man|danh gia|chat luong|satisfaccion"
)
SUBMISSION = any_of(
    "timestamp|time stamp|submitted|submission|submit|submitdate|recorded date|completion time"
    "|last modified time|dau thoi gian|thoi gian (?:gui|nop|hoan thanh)|ngay (?:gui|nop)"
    "|marca temporal|(?:response|survey|completion) (?:date|time)|(?:completed|responded) (?:at|on)"
    "|(?:thoi gian|thoi diem|ngay) (?:tra loi|khao sat)|thoi diem (?:gui|nop)"
)
SITTING = re.compile(
    r"^(?:start|end) ?(?:date|time)$|^thoi gian(?: bat dau| ket thuc)?$"
    r"|^(?:sent|received|completed|started)\b"
)
SURVEY_TOOL = re.compile(
    r"^(?:ip ?address|collector id|distribution channel|user language|duration in seconds"
    r"|location l(?:atitude|ongitude)|external (?:data )?reference|recipient .*)$"
)
ROW = any_of("row|index|idx|serial|stt|tt|so thu tu|sl no|sr no|s no|unnamed")
DURATION = any_of("tenure|since|age|experience|number of|so thang|so nam|so ngay|tham nien")
DATE = re.compile(
    r"\b(?:date|timestamp|period|dob)$|^(?:date|month|ky|thang)$|^date of |^dau thoi gian$"
    r"|^ngay (?:ky|sinh|vao|huy|nghi viec|dang ky|bat dau|ket thuc|lap|tao|khao sat)\b|^ngay$"
)
PERIOD = any_of("period|month|quarter|year|week|wave|snapshot|date|ky|thang|quy|nam|tuan|dot|ngay")

LEAVING = any_of(
    "churn|churned|churner|attrition|attrited|leave|leaves|leaver|leaving|left|exit|exited|quit"
    "|cancel|cancell?ed|cancellation|terminated?|termination|resign|resigned|resignation|lost"
    "|turnover|inactive|closed|lapsed|default|defaulted|dropout|unsubscribed|disconnected"
    "|roi mang|roi bo|roi di|nghi viec|thoi viec|bo viec|da nghi|huy|ngung|thanh ly|cham dut"
)
UNHAPPY = any_of(
    "dissatisfied|dissatisfaction|unsatisfied|unhappy|detractor|complain|complained|complaint"
    "|unacceptable|bad|poor|fail|failed|risk|stress|burnout|khieu nai|bat man|rui ro"
)
CONTENT = any_of(
    "stay|stays|stayed|retain|retained|retention|renew|renewed|active|existing|current|loyal"
    "|continue|sat|csat|satisfied|satisfaction|happy|recommend|promoter|acceptable|good"
    "|o lai|gia han|tiep tuc|dang dung|dang su dung|dang lam|hoat dong|hai long|trung thanh"
)
NEGATION = any_of("not|non|no|never|khong|chua")
TARGET = re.compile(r"^(?:target|label|outcome|class|y|ket qua|nhan)$")
SATISFACTION = any_of("satisfaction|satisfied|sat|csat|happiness|hai long|thoa man|satisfaccion")
OVERALL = any_of("overall|general|global|chung|tong the")
PREDICTION = any_of(
    "predicted|prediction|pred|probability|prob|proba|propensity|forecast|model|classifier|yhat"
    "|xgb|xgboost|lgbm|lightgbm|logit|du bao|du doan|xac suat|mo hinh"
)
STAYING = any_of("retention|renewal|stay|giu chan|o lai|gia han")
SHARE = any_of("share|ratio|rate|fraction|pct|percent|level|ty le|ti le|muc do")
RISK = any_of("risk|rui ro|nguy co")
SCORE = any_of("score|risk|likelihood|index|p|diem|rui ro|nguy co|kha nang")


def says(pattern: re.Pattern[str], *headers: str) -> bool:
    return any(pattern.search(plain_words(header)) for header in headers)

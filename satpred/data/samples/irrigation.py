"""A synthetic SERVQUAL survey of households served by an irrigation company, in Vietnamese."""

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.data.samples.sample import (
    Effect,
    Sample,
    by_level,
    identifiers,
    logistic,
    numbers,
    pick,
    with_blanks,
)
from satpred.i18n import later

# Tangibles, reliability, responsiveness, assurance and empathy.
STATEMENTS = {
    "HH": (
        "Kênh mương được kiên cố hoá",
        "Trạm bơm hoạt động tốt",
        "Cống lấy nước đóng mở dễ dàng",
        "Kênh được nạo vét thường xuyên",
        "Bờ kênh đi lại thuận tiện",
        "Thiết bị đo nước đầy đủ",
    ),
    "TC": (
        "Nước được cấp đúng lịch",
        "Đủ nước trong mùa khô",
        "Tiêu úng kịp thời khi mưa lớn",
        "Nước tưới sạch",
        "Công ty giữ đúng cam kết",
        "Diện tích tưới được ghi chính xác",
    ),
    "DU": (
        "Sự cố được sửa chữa nhanh",
        "Lịch tưới được báo trước",
        "Khiếu nại được giải quyết sớm",
        "Dễ liên hệ với cán bộ thuỷ nông",
        "Được cấp thêm nước khi cần",
        "Thủ tục đăng ký đơn giản",
    ),
    "DB": (
        "Cán bộ có chuyên môn tốt",
        "Cán bộ cư xử lịch sự",
        "Phí dịch vụ được công khai",
        "Nước được phân phối công bằng",
        "Công trình vận hành an toàn",
        "Thắc mắc được giải đáp rõ ràng",
    ),
    "DC": (
        "Công ty lắng nghe ý kiến nông dân",
        "Lịch tưới phù hợp với mùa vụ",
        "Hộ khó khăn được quan tâm",
        "Cán bộ thường xuyên thăm đồng",
        "Giờ làm việc thuận tiện",
        "Nông dân được hướng dẫn tưới tiết kiệm",
    ),
}
ITEMS = {
    f"{scale}{number}": f"{scale}{number}. {statement}"
    for scale, statements in STATEMENTS.items()
    for number, statement in enumerate(statements, start=1)
}
SCALE_MEANS = {"HH": 3.3, "TC": 3.5, "DU": 3.1, "DB": 3.8, "DC": 3.4}
# Made-up districts, so that no real one seems to be rated.
DISTRICTS = {
    "Bắc Sông": 0.24,
    "Nam Sông": 0.22,
    "Đồng Trũng": 0.2,
    "Bãi Bồi": 0.18,
    "Ven Biển": 0.16,
}
DISTRICT_SERVICE = {"Bắc Sông": 0.4, "Nam Sông": 0.15, "Đồng Trũng": -0.2, "Ven Biển": -0.5}

HOUSEHOLD = "Mã hộ"
DISTRICT = "Huyện"
POSITION = "Vị trí ruộng trên kênh"
AGE = "Tuổi chủ hộ"
HOUSEHOLD_SIZE = "Số nhân khẩu"


def _ratings(random: np.random.Generator, service: Floats) -> dict[str, Floats]:
    """Items share their scale's factor, and the scales share the household's level of service."""
    rows = len(service)
    factors = {scale: 0.5 * service + 0.85 * random.normal(size=rows) for scale in STATEMENTS}
    ratings = {}
    for code, header in ITEMS.items():
        scale = code[:2]
        centre = SCALE_MEANS[scale] + random.uniform(-0.3, 0.3)
        loading = random.uniform(0.65, 0.85)
        opinion = centre + loading * factors[scale] + random.normal(0, 0.65, rows)
        ratings[header] = np.clip(np.round(opinion), 1, 5).astype(int)
    return ratings


def _draw_cases(random: np.random.Generator, rows: int) -> pd.DataFrame:
    district = pick(random, DISTRICTS, rows)
    position = pick(random, {"Đầu kênh": 0.3, "Giữa kênh": 0.4, "Cuối kênh": 0.3}, rows)
    along = by_level(position, {"Giữa kênh": 1, "Cuối kênh": 2})
    service = by_level(district, DISTRICT_SERVICE) + 0.25 * (1 - along) + random.normal(size=rows)
    area = np.round(random.lognormal(1.7, 0.5, rows), 1)
    facts = {
        HOUSEHOLD: identifiers("HO", rows),
        DISTRICT: district,
        AGE: np.clip(random.normal(53, 10, rows), 24, 82).astype(int),
        HOUSEHOLD_SIZE: 1 + random.binomial(7, 0.45, rows),
        "Cây trồng chính": pick(random, {"Lúa": 0.64, "Rau màu": 0.24, "Cây ăn quả": 0.12}, rows),
        "Diện tích canh tác (sào)": area,
        "Thu nhập từ ruộng (triệu đồng/năm)": np.round(area * random.lognormal(1.4, 0.3, rows), 1),
        POSITION: position,
        "Khoảng cách đến trạm bơm (km)": np.round(0.2 + along + random.gamma(2, 0.4, rows), 1),
    }
    blanks = dict.fromkeys(ITEMS.values(), 0.012) | {
        AGE: 0.02,
        "Thu nhập từ ruộng (triệu đồng/năm)": 0.08,
    }
    return with_blanks(random, pd.DataFrame(facts | _ratings(random, service)), blanks)


def _expected(cases: pd.DataFrame) -> Floats:
    def rating(code: str) -> Floats:
        """From -2 to 2; a blank counts as the middle answer."""
        return numbers(cases[ITEMS[code]], blank=3) - 3

    odds = (
        0.6
        # Late water costs far more than punctual water earns.
        + 0.62 * np.minimum(rating("TC1"), 0)
        + 0.16 * np.maximum(rating("TC1"), 0)
        # Quick repairs count only as far as there is water to deliver, and the reverse.
        + 0.3 * np.minimum(rating("DU1"), rating("TC2"))
        + 0.14 * rating("HH1")
        + 0.11 * rating("DB4")
        + 0.07 * rating("DC1")
        + by_level(cases[POSITION], {"Đầu kênh": 0.05, "Cuối kênh": -0.25})
    )
    return 10 * logistic(odds)


IRRIGATION = Sample(
    title=later("Irrigation survey (synthetic)"),
    description=later(
        "Generated answers, in Vietnamese, of 500 farming households in five districts: "
        "30 ratings of the service, farm facts and a satisfaction score out of 10."
    ),
    target="Điểm hài lòng chung",
    event=None,
    id_column=HOUSEHOLD,
    group_column=DISTRICT,
    rows=500,
    effects=(
        Effect(ITEMS["TC1"], +1),
        Effect(ITEMS["DU1"], +1),
        Effect(ITEMS["TC2"], +1),
        Effect(ITEMS["HH1"], +1),
        Effect(POSITION, worst="Cuối kênh"),
        Effect(ITEMS["DB4"], +1),
        Effect(ITEMS["DC1"], +1),
    ),
    noise=(AGE, HOUSEHOLD_SIZE),
    draw_cases=_draw_cases,
    expected=_expected,
)

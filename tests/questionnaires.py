"""Synthetic questionnaires with a planted structure."""

import numpy as np
import pandas as pd

AGREEMENT = (
    "Hoàn toàn không đồng ý",
    "Không đồng ý",
    "Không đồng ý cũng không phản đối",
    "Đồng ý",
    "Hoàn toàn đồng ý",
)
FORM_SCALES = {"TC": "Tin cậy", "DU": "Đáp ứng", "HH": "Hữu hình", "HL": "Sự hài lòng"}


def ratings(rows=300, seed=0):
    """Four scales of four items. HL goes with TC most, DU less and HH not at all; DU4 is
    reverse-worded."""
    random = np.random.default_rng(seed)
    traits = dict(zip(("TC", "DU", "HH"), random.normal(size=(3, rows)), strict=True))
    traits["HL"] = 0.5 * traits["TC"] + 0.25 * traits["DU"] + 0.8 * random.normal(size=rows)
    frame = pd.DataFrame(
        {
            f"{code}{item}": np.clip(np.rint(3.2 + trait + 0.6 * random.normal(size=rows)), 1, 5)
            for code, trait in traits.items()
            for item in range(1, 5)
        }
    ).astype(int)
    return frame.assign(DU4=6 - frame["DU4"])


def google_form(rows=300, screened_out=10):
    """`ratings` as a Vietnamese Google Forms export, with people who were screened out."""
    numbers = ratings(rows)
    answers = {
        f"{FORM_SCALES[code[:2]]} [{code}. Tôi đồng tình với nhận định này về dịch vụ]": [
            AGREEMENT[answer - 1] for answer in numbers[code]
        ]
        for code in numbers
    }
    ages = np.random.default_rng(1).choice(["Dưới 25 tuổi", "25 - 40 tuổi", "Trên 40 tuổi"], rows)
    form = pd.DataFrame({"Độ tuổi của Anh/Chị:": ages, **answers}).reindex(
        range(rows + screened_out)
    )
    form.insert(0, "Anh/Chị có dùng dịch vụ không?", ["Có"] * rows + ["Không"] * screened_out)
    form.insert(0, "Dấu thời gian", pd.date_range("2025-03-01", periods=len(form), freq="37min"))
    return form

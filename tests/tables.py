"""Small synthetic tables for the tests of reading, cleaning and the audit."""

import numpy as np
import pandas as pd

from satpred.data.cleaning import clean
from satpred.data.proposal import propose_recipe
from satpred.data.table import table_from_frame


def table_of(columns):
    return table_from_frame(pd.DataFrame(columns), "test")


def read_as(cells, name="Answer"):
    """The proposed column, its cleaned values and the findings, for one column of cells."""
    table = table_of({name: cells})
    recipe = propose_recipe(table)
    cleaned = clean(table, recipe)
    return recipe.columns[0], cleaned.frame[name], cleaned.findings


def subscribers(rows=400, seed=0):
    random = np.random.default_rng(seed)
    fee = random.lognormal(4, 0.4, rows).round(2)
    faults = random.poisson(2, rows)
    leaves = 0.6 * faults + random.logistic(size=rows) > 2.3
    return pd.DataFrame(
        {
            "Customer ID": [f"{number:06d}" for number in random.permutation(90_000)[:rows]],
            "Plan": random.choice(["Home", "Family", "Business"], rows),
            "Fee": fee,
            "Faults": faults,
            "Support": random.choice(["Poor", "Fair", "Good", "Very good"], rows),
            "Churn": np.where(leaves, "Yes", "No"),
        }
    )


def roles(recipe):
    return {column.name: column.role.value for column in recipe.columns}


def counted(findings):
    """Each finding's count, by its code."""
    return {finding.code: finding.message.values.get("n") for finding in findings}


def write_customers(path, target):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "Customer ID": [f"{n:05}" for n in range(300)],
            "Waiting days": random.gamma(4, 2, 300).round(1),
            "Plan": random.choice(["Basic", "Plus"], 300),
        }
    )
    mood = random.normal(size=300)
    for item in range(1, 4):
        table[f"Staff{item}"] = (3 + mood + random.normal(0, 0.7, 300)).round().clip(1, 5)
    content = 0.5 * mood - 0.4 * (table["Waiting days"] - 8) + random.normal(0, 0.8, 300)
    table[target] = (
        np.where(content < -1, "Yes", "No")
        if target == "Churn"
        else (6 + content).round().clip(1, 10)
    )
    table.to_csv(path, index=False) if path.suffix == ".csv" else table.to_excel(
        path, index=False, engine="xlsxwriter"
    )
    return path

"""The samples that ship with satpred."""

from satpred.data.samples.employees import EMPLOYEES
from satpred.data.samples.fibre import FIBRE
from satpred.data.samples.irrigation import IRRIGATION
from satpred.data.samples.sample import Sample

SAMPLES: dict[str, Sample] = {"irrigation": IRRIGATION, "fibre": FIBRE, "employees": EMPLOYEES}

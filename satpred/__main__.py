import sys

from satpred.cli.main import start

sys.exit(start())

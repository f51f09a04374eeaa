import sys

from satpred.cli.main import main

sys.exit(main())

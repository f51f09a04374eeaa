from satpred.ui.needs import require_study

require_study()

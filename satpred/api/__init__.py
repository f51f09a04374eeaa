"""The public verbs, on a path or a DataFrame; `satpred` exports them."""

"""A cited summary of whole files. `summary_turn` shows all of one on a screen."""

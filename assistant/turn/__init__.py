"""One question and its answer. `orchestrator` shows the steps, and the other modules do them."""

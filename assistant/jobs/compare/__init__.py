"""What changed between two documents. `comparing.compare_files` shows all of it on a screen."""

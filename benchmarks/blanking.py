"""How many values are blanked in a folder of text files, and how fast: blanking.py FOLDER"""

import sys
import time
from pathlib import Path

from ingest.text.secrets import BLANKED, blank_secrets

if __name__ == "__main__":
    files = (path for path in sorted(Path(sys.argv[1]).rglob("*")) if path.is_file())
    texts = [path.read_text("utf-8", "replace") for path in files]
    started = time.process_time()
    count = sum(blank_secrets(text).count(BLANKED) for text in texts)
    seconds = time.process_time() - started
    megabytes = sum(map(len, texts)) / 1e6
    print(f"{count} blanked in {megabytes:.1f} MB, at {megabytes / seconds:.0f} MB a second")

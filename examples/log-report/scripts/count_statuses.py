"""Counts the responses in a web server's log by their status."""

import argparse
import re
from collections import Counter
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("log", type=Path)
text = parser.parse_args().log.read_text(errors="replace")

for status, count in sorted(Counter(re.findall(r'" (\d{3}) ', text)).items()):
    print(status, count)

"""Run Python with these arguments, less the quotes that weasel leaves in them on Windows."""

import re
import subprocess
import sys

arguments = [re.sub(r'^"(.*)"$', r"\1", argument) for argument in sys.argv[1:]]
sys.exit(subprocess.call([sys.executable, *arguments]))

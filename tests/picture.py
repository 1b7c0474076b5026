"""Draws the README's picture of a terminal, from what `hmm explain` really prints in one.

python -m tests.picture > docs/terminal.svg
"""

import io
import os
import subprocess
import sys
from contextlib import suppress

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ARGUMENTS = ["explain", "-m", "dogs-bark", "Dogs bark"]
WIDTH = 80
# rich's own template fetches a font from the web.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" width="560" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{
  font-family: Menlo, "DejaVu Sans Mono", Consolas, monospace;
  font-size: {char_height}px;
}}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def printed_in_a_terminal():
    screen, terminal = os.openpty()
    variables = os.environ | {"COLUMNS": str(WIDTH), "TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
    variables.pop("NO_COLOR", None)
    command = [sys.executable, "-m", "hmm_cli", *ARGUMENTS]
    with subprocess.Popen(command, stdout=terminal, env=variables):
        os.close(terminal)
        printed = b""
        with suppress(OSError):  # which is how Linux says that the program has finished
            while data := os.read(screen, 4096):
                printed += data
    os.close(screen)
    return printed.decode().replace("\r\n", "\n")


def picture():
    typed = subprocess.list2cmdline(["hmm", *ARGUMENTS])
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text(f"$ {typed}", "bold"))
    console.print(Text.from_ansi(printed_in_a_terminal().rstrip()))
    return console.export_svg(title="", theme=MONOKAI, code_format=TEMPLATE, unique_id="hmm")


if __name__ == "__main__":
    print(picture(), end="")

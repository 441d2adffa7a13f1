"""The HTML report in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from verify.output import render
from verify.reports import FileReport

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--window-size=1000,800"),
]
# Clicks the middle of the step, as a reader would, and records what is then on show.
PROBE = """<script>
const card = document.querySelector(".card"), step = document.querySelector(".step");
const box = step.getBoundingClientRect();
const hidden = !card.checkVisibility();
document.elementFromPoint(box.left + box.width / 3, box.top + box.height / 2).click();
const [above, below] = [...step.querySelector("mfrac").children].map(part => part.getBoundingClientRect());
const shown = card.checkVisibility() && card.innerText;
document.title = JSON.stringify({hidden, shown, stacked: above.bottom <= below.top});
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_step_is_typeset_and_a_click_shows_its_evidence(report_on: Callable[..., FileReport], folder: Path) -> None:
    report = report_on(r"所以 $$a = \frac{b + c + d}{2}$$", r"= \frac{b + c + d}{2}", message="两边不等。")
    page = folder / "report.html"
    # The page forbids scripts, the probe among them.
    page.write_text(
        re.sub('<meta http-equiv="Content-Security.*', "", render([report], "html")) + PROBE, encoding="utf-8"
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    call = [str(CHROMIUM), *FLAGS, *as_root, f"--user-data-dir={folder / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(call, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.findall("<title>(.*)</title>", dom)[0]))
    assert (seen["hidden"], seen["stacked"]) == (True, True)
    assert "两边不等。" in seen["shown"]

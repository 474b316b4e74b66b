"""The mathematics and a slider in Firefox. It needs no driver: the page reports on itself."""

import json
import shutil
import subprocess
from threading import Timer

import psutil
import pytest

from proofbook.render import render_report

# Firefox would otherwise call its maker as it starts.
PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
PROBE = """<script>
addEventListener("error", (event) => dump(`PROBE ${JSON.stringify({ error: event.message })}\\n`));
addEventListener("load", () => {
  const figure = document.getElementById("tail-bounds.figure.crossing");
  const slider = figure.querySelector("input");
  slider.value = 150;
  slider.dispatchEvent(new Event("input"));
  const [top, bottom] = [...document.querySelector(".shown > .statement mfrac").children]
    .map((part) => part.getBoundingClientRect());
  const values = [...figure.querySelectorAll(".value")].map((cell) => +cell.title);
  const isStacked = top.height > 0 && top.bottom <= bottom.top + 1 && top.left < bottom.right;
  dump(`PROBE ${JSON.stringify({ isStacked, at: figure.querySelector("output").value, values })}\\n`);
});
</script></body>"""


def test_firefox_stacks_a_fraction_and_moves_a_slider(results, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("this test needs Firefox")
    page = tmp_path / "index.html"
    page.write_bytes(render_report(results)["index.html"].replace(b"</body>", PROBE.encode()))
    (profile := tmp_path / "profile").mkdir()
    settings = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(settings))
    address = f"{page.as_uri()}#tail-bounds.chernoff-later"
    command = [program, "--headless", "--offline", "--no-remote", "--profile", profile, address]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as firefox:

        def end():
            started = [firefox, *firefox.children(recursive=True)]
            firefox.kill()
            for process in psutil.wait_procs(started, timeout=2)[1]:
                process.kill()

        (watchdog := Timer(120, end)).start()
        said = next((line for line in firefox.stdout if line.startswith("PROBE ")), "PROBE null")
        watchdog.cancel()
        if firefox.poll() is None:
            end()
    found = json.loads(said.removeprefix("PROBE "))
    assert found and found.get("isStacked") and found["at"] == "7.5", found
    assert found["values"][0] == pytest.approx(1 / 8.5)

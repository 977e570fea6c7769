"""Serves openadapt-flow's MockMed, and records and replays its task with that package. One JSON request a line."""
import json
import sys
import time
from pathlib import Path

from openadapt_flow import _browser_setup
from openadapt_flow.backends.playwright_backend import PlaywrightBackend
from openadapt_flow.compiler import compile_recording
from openadapt_flow.demo_driver import record_triage_demo
from openadapt_flow.ir import Workflow
from openadapt_flow.mockmed.fault_server import serve
from openadapt_flow.runtime import Replayer

folder, chromium, *flags = sys.argv[1:]
bundle = Path(folder) / 'bundle'
# It would download a browser of its own, and has no setting for another.
_browser_setup.chromium_launch_options = lambda headless: {'executable_path': chromium, 'args': flags}
address, database, _ = serve()
answers, sys.stdout = sys.stdout, sys.stderr


def teach(url, note):
    compile_recording(record_triage_demo(url, Path(folder) / 'recording', note_text=note), bundle, name='triage')


def replay(url, note):
    """Timed as its own benchmark does: the browser is open, and the bundle loaded."""
    workflow = Workflow.load(bundle)
    backend, close = PlaywrightBackend.launch(url, headless=True)
    try:
        began = time.monotonic()
        report = Replayer(backend).run(workflow, params={'note': note}, bundle_dir=bundle, run_dir=Path(folder) / str(began))
        reason = next((result.error for result in report.results if result.error), '')
        return {'claimsSuccess': report.success, 'reason': reason[:200], 'durationMs': 1000 * (time.monotonic() - began)}
    finally:
        close()


def take():
    records = [[record['patient_id'], record['type'], record['note']] for record in database.snapshot()['records']]
    database.reset()
    return records


requests = {'address': lambda: address, 'teach': teach, 'replay': replay, 'take': take}
for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(requests[name](*arguments)), file=answers, flush=True)

"""OSWorld's real DesktopEnv, on a machine that is already running at a loopback port.

As a program, `environment.py PORT TASK_FILE` prints the score that OSWorld gives the desktop as it is.
"""

import importlib.abc
import importlib.machinery
import json
import sys
from pathlib import Path
from unittest.mock import MagicMock

# OSWorld imports these for metrics and steps that no task here uses. Together they take gigabytes.
LEFT_OUT = """PyPDF2 acoustid borb bs4 cv2 docx dotenv easyocr fastdtw fitz formulas imagehash librosa lxml mutagen odf
openpyxl pandas pdfplumber playwright pptx pydrive pypdf pytz rapidfuzz scipy skimage tldextract xmltodict yaml""".split()


class LeftOut(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, _path, _target=None):
        if name.split(".")[0] in LEFT_OUT:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module):
        module.__getattr__ = lambda name: MagicMock(name=name)


def open_environment(port, action_space):
    sys.meta_path.append(LeftOut())
    from desktop_env import desktop_env

    provider = MagicMock()
    provider.get_ip_address.return_value = f"127.0.0.1:{port}:0:0:0"
    provider.revert_to_snapshot.return_value = None
    desktop_env.create_vm_manager_and_provider = lambda *_arguments, **_settings: (None, provider)
    return desktop_env.DesktopEnv("docker", path_to_vm="none", action_space=action_space, require_a11y_tree=False)


if __name__ == "__main__":
    env = open_environment(int(sys.argv[1]), "pyautogui")
    env._set_task_info(json.loads(Path(sys.argv[2]).read_text("utf-8")))
    print(env.evaluate())

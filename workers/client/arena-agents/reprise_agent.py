# Installed by "reprise arena install", which replaces this file.
"""Agents for the runners of OSWorld and Windows Agent Arena. They hand each task to `reprise arena bridge`.

Reprise acts through the in-VM server under its own guards, so one `predict` does the whole task and returns only
DONE or FAIL. A failure that is not the agent's raises, and the runner then writes no score.
"""

import json
import os
import urllib.error
import urllib.request

INSTALLED_BRIDGE_FILE = None


class BridgeError(RuntimeError):
    pass


def ask_bridge(path, body=None):
    file = os.environ.get("REPRISE_BRIDGE_FILE") or INSTALLED_BRIDGE_FILE
    # A proxy must not see the token.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with open(file, encoding="utf-8") as text:
            bridge = json.load(text)
        headers = {"Authorization": f"Bearer {bridge['token']}", "Content-Type": "application/json"}
        request = urllib.request.Request(bridge["url"] + path, body and json.dumps(body).encode(), headers)
        with opener.open(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise BridgeError(f"The bridge answered {error.code}: {error.read().decode()}") from None
    except OSError as error:
        raise BridgeError(f'There is no bridge ({error}). Start one with "reprise arena bridge".') from None


class RepriseAgent:
    """`env` is the runner's DesktopEnv, whose VM may have another address after each reset."""

    action_space = "pyautogui"

    def __init__(self, env=None, max_steps=15):
        self.env = env
        self.max_steps = max_steps

    def reset(self, *_logger, **_vm):
        """Nothing is kept between tasks."""

    def perform(self, instruction):
        target = self.env.controller.http_server.replace("http://", "arena://")
        reply = ask_bridge("/tasks", {"instruction": instruction, "target": target, "maxSteps": self.max_steps})
        return json.dumps(reply, ensure_ascii=False), [reply["action"]]


class OSWorldAgent(RepriseAgent):
    def predict(self, instruction, obs):
        return self.perform(instruction)


class WindowsArenaAgent(RepriseAgent):
    def predict(self, instruction, obs):
        response, actions = self.perform(instruction)
        return response, actions, {"plan_result": response}, None

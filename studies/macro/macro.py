"""A plain coordinate macro, as an external agent of a study.

It replays a demonstration's clicks at their screen positions, and its keys, with the task's parameters typed in place
of the demonstrated ones. It never looks at the screen.
"""

import json
import re
import subprocess
import sys
import time

# Slower than it need be, so that it does not lose for want of patience.
WAIT_SECONDS = 1.5
BUTTONS = {"left": "1", "middle": "2", "right": "3"}
MODIFIERS = {"Control": "ctrl", "Alt": "alt", "Shift": "shift", "Meta": "super"}
KEYS = {"Enter": "Return", "Space": "space", "Backspace": "BackSpace", "PageUp": "Prior", "PageDown": "Next"}


def steps_of(inputs):
    """Each step is the time at which it was demonstrated, and the arguments of xdotool."""
    steps = []
    for event in inputs:
        if not event.get("down") or event.get("key") in MODIFIERS:
            continue
        at = event["timeMs"] / 1000
        if event["kind"] == "button":
            click = ["mousemove", str(event["at"]["x"]), str(event["at"]["y"]), "click", BUTTONS[event["button"]]]
            if steps and steps[-1][1] == click and at - steps[-1][0] < 0.4:
                steps[-1][1].extend(click[-2:])
            else:
                steps.append((at, click))
        elif "text" not in event:
            key = KEYS.get(event["key"], event["key"].removeprefix("Arrow"))
            steps.append((at, ["key", "+".join([*(MODIFIERS[held] for held in event["modifiers"]), key])]))
        elif steps and steps[-1][1][0] == "type":
            steps[-1][1][-1] += event["text"]
        else:
            steps.append((at, ["type", "--", event["text"]]))
    return steps


def substituted(text, demonstrated, given):
    values = {old: given[name] for name, old in demonstrated.items() if old and name in given}
    pattern = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    return re.sub(pattern, lambda found: values[found[0]], text) if values else text


def main():
    brief = json.load(sys.stdin)
    demonstration = brief["demonstration"]
    for _, words in steps_of(demonstration["inputs"]):
        if words[0] == "type":
            words[-1] = substituted(words[-1], demonstration["parameters"], brief["parameters"])
        time.sleep(WAIT_SECONDS)
        subprocess.run(["xdotool", *words], check=True)
        print(json.dumps({"action": " ".join(words)}), flush=True)
    time.sleep(WAIT_SECONDS)
    print(json.dumps({"claim": "done", "modelCalls": 0, "recoveries": 0, "costUsd": 0}))


main()

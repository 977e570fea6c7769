"""Runs a toy harness on a toy desktop, and writes OSWorld's tree: runner.py HARNESS SUITE RESULTS [NOTES TAG].

A click opens a dialog in the domain "forms", and such a task passes only if Enter closes it. With NOTES, each finished
rollout is noted in that folder, and the runner waits before its third for as long as a file "hold" is there.
"""
import json, os, struct, sys, time, zlib

harness, suite, results, *notes = sys.argv[1:]
sys.dont_write_bytecode = True
sys.path.insert(0, harness)
from agent import act


def png(level):
    chunk = lambda kind, data: struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    header = struct.pack(">IIBBBBB", 160, 90, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes([level]) * 160) * 90)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def write(folder, name, content):
    with open(os.path.join(folder, name), "ab") as file:
        file.write(content if isinstance(content, bytes) else content.encode())


def roll_out(domain, folder):
    clicked = dialog = False
    for turn in range(5):
        action = act(dialog, turn)
        if "click" in action:
            clicked, dialog = True, domain == "forms"
        dialog = dialog and "enter" not in action
        name = f"step_{turn + 1}_now.png"
        write(folder, name, png(60 if dialog else 200))
        row = dict(step_num=turn + 1, action_timestamp=str(time.time_ns()), action=action, screenshot_file=name)
        write(folder, "traj.jsonl", json.dumps(row | dict(response="Going on with the task.", reward=0)) + "\n")
        if action == "DONE":
            break
    return float(clicked and not dialog)


model = os.path.join(results, "pyautogui", "screenshot", "toy")
os.makedirs(model, exist_ok=True)
with open(os.path.join(model, "args.json"), "w") as file:
    json.dump(dict(model="toy", max_steps=5), file)
with open(suite) as file:
    tasks = [(domain, id) for domain, ids in json.load(file).items() for id in ids]
for count, (domain, id) in enumerate(tasks):
    folder = os.path.join(model, domain, id)
    os.makedirs(folder)
    score = roll_out(domain, folder)
    while notes and count == 2 and os.path.exists(os.path.join(notes[0], "hold")):
        time.sleep(0.02)
    write(folder, "result.txt", f"{score}\n")
    if notes:
        write(notes[0], "rollouts", f"{notes[1]} {id}\n")

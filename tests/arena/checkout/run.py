"""Stands in for a benchmark's run.py, which is not in its package: run.py PORT RESULTS TASK_FILE..."""

import json
import sys
from pathlib import Path

import lib_run_single
from environment import open_environment

if Path("desktop_env/envs").is_dir():
    from mm_agents.navi.agent import NaviAgent as UsualAgent
else:
    from mm_agents.agent import PromptAgent as UsualAgent

port, results, *files = sys.argv[1:]
agent = UsualAgent(model="unused")
env = open_environment(int(port), agent.action_space)
for file in map(Path, files):
    example, folder = json.loads(file.read_text("utf-8")), Path(results, file.parent.name, file.stem)
    folder.mkdir(parents=True)
    try:
        lib_run_single.run_single_example(agent, env, example, 3, example["instruction"], None, folder, [])
    except Exception as error:
        (folder / "traj.jsonl").write_text(json.dumps({"Error": str(error)}) + "\n")

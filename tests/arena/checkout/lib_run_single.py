"""Calls an agent as either benchmark's loop does, without its fixed waits."""

import json
from pathlib import Path


def run_single_example(agent, env, example, max_steps, instruction, args, folder, scores):
    obs = env.reset(task_config=example)
    if Path("desktop_env/envs").is_dir():
        agent.reset()
        _, [action], logs, _ = agent.predict(instruction, obs)
        said = {"plan_result": "plan_result-step_0_20260101@120000.txt"}
        (folder / said["plan_result"]).write_text(logs["plan_result"])
    else:
        agent.reset(None, vm_ip=env.vm_ip)
        response, [action] = agent.predict(instruction, obs)
        said = {"response": response}
    _, reward, done, info = env.step(action, 0)
    row = {"step_num": 1, "action": action, "reward": reward, "done": done, "info": info, **said}
    (folder / "traj.jsonl").write_text(json.dumps(row) + "\n")
    (folder / "result.txt").write_text(f"{env.evaluate()}\n")

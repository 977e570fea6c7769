# Installed by "reprise arena install", which replaces this file.
"""Runs the benchmark's own run.py, with its own arguments, and with Reprise in place of its usual agent."""

import runpy
import sys
import types
from pathlib import Path

from reprise_agent import BridgeError, OSWorldAgent, WindowsArenaAgent, ask_bridge

HERE = Path(__file__).resolve().parent


def replace_usual_agent():
    """Its module is never loaded, since that may need models and keys."""
    if (HERE / "desktop_env/envs").is_dir():
        module, name, agent = "mm_agents.navi.agent", "NaviAgent", WindowsArenaAgent()
    else:
        module, name, agent = "mm_agents.agent", "PromptAgent", OSWorldAgent()
    sys.modules[module] = types.ModuleType(module)
    setattr(sys.modules[module], name, lambda *_arguments, **_settings: agent)
    return agent


def tell_of_each_task(agent):
    """Neither runner gives an agent the VM's port or the step budget."""
    import lib_run_single

    run_example = lib_run_single.run_single_example

    def run_with_reprise(_usual_agent, env, example, max_steps, *rest):
        agent.env, agent.max_steps = env, max_steps
        return run_example(agent, env, example, max_steps, *rest)

    lib_run_single.run_single_example = run_with_reprise


if __name__ == "__main__":
    try:
        ask_bridge("/ready")
    except BridgeError as error:
        sys.exit(str(error))
    tell_of_each_task(replace_usual_agent())
    runpy.run_path(str(HERE / "run.py"), run_name="__main__")

"""Has only what an agent reads. The test sets tasks up and checks them, and the benchmark uses the real DesktopEnv."""

from types import SimpleNamespace


def open_environment(port, _action_space):
    return SimpleNamespace(
        vm_ip="127.0.0.1",
        controller=SimpleNamespace(http_server=f"http://127.0.0.1:{port}"),
        reset=lambda task_config: {},
        step=lambda action, pause: ({}, 0, True, {}),
        evaluate=lambda: 0,
    )

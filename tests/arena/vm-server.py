"""Stands in for the in-VM server, which neither benchmark publishes as a package. It listens on loopback only.

It answers as both servers do. Where they differ it takes the less helpful way: an upload makes no folder.
"""

import io
import logging
import os
import platform
import shlex
import subprocess
import sys

from flask import Flask, request, send_file
from werkzeug.serving import make_server

app = Flask(__name__)


def expanded(path):
    return os.path.expandvars(os.path.expanduser(path))


def command_given():
    command, shell = request.json["command"], request.json.get("shell", False)
    if isinstance(command, list):
        return [os.path.expanduser(word) if word.startswith("~/") else word for word in command], shell
    return command if shell else shlex.split(command), shell


@app.errorhandler(OSError)
def failure(error):
    return {"status": "error", "message": str(error)}, 500


@app.get("/platform")
def system():
    return platform.system()


@app.post("/execute")
@app.post("/setup/execute")
def execute():
    command, shell = command_given()
    ran = subprocess.run(command, shell=shell, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    return {"status": "success", "output": ran.stdout, "error": ran.stderr, "returncode": ran.returncode}


@app.post("/setup/launch")
def launch():
    command, shell = command_given()
    subprocess.Popen(command, shell=shell, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return "launched"


@app.post("/setup/upload")
def upload():
    request.files["file_data"].save(expanded(request.form["file_path"]))
    return "uploaded"


@app.post("/file")
def file():
    try:
        return send_file(expanded(request.form["file_path"]), as_attachment=True)
    except FileNotFoundError:
        return {"error": "no such file"}, 404


@app.post("/setup/<any(activate, close):verb>_window")
def window(verb):
    flags = [flag for flag, key in (("-x", "by_class"), ("-F", "strict")) if request.json.get(key)]
    subprocess.run(["wmctrl", *flags, f"-{verb[0]}", request.json["window_name"]])
    return "done"


@app.get("/screenshot")
def screenshot():
    """Only OSWorld's own client asks for this."""
    from PIL import ImageGrab

    picture = io.BytesIO()
    ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).save(picture, "PNG")
    return picture.getvalue(), {"content-type": "image/png"}


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", int(sys.argv[1]), app, threaded=True)
print(server.port, flush=True)
server.serve_forever()

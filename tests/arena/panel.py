"""A panel that never takes the focus. Its button starts an editor, and `log` is locked until it says that has closed."""

import subprocess

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

editor = ["flock", "log", "sh", "-c", "mousepad --disable-server && echo closed > log"]
button = Gtk.Button(label="Editor")
button.connect("clicked", lambda _: subprocess.Popen(editor))
panel = Gtk.Window(type_hint=Gdk.WindowTypeHint.DOCK, accept_focus=False, child=button)
panel.move(0, 760)
panel.show_all()
Gtk.main()

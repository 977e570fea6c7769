"""A form that saves to entries.db in the folder given as its first argument. The others name its fields.

While a file called "hold" has a number in it, later entries are written and not yet acknowledged. A save whose
first field starts with REFUSE opens a dialog and writes nothing. In a form of one field, Enter saves too.
"""
import os
import sqlite3
import sys

import gi

gi.require_version('Gtk', '3.0')
from gi.repository import GLib, Gtk

os.chdir(sys.argv[1])
GLib.set_prgname('entry-form')
names = sys.argv[2:]
database = sqlite3.connect('entries.db', isolation_level=None)
database.execute('create table if not exists entries (id integer primary key, %s)' % ', '.join(name + ' text' for name in names))
with open('pid', 'w') as file:
    file.write(str(os.getpid()))


def is_held(number):
    try:
        with open('hold') as file:
            return number > int(file.read() or 0)
    except FileNotFoundError:
        return False


def acknowledge(number):
    if is_held(number):
        return True
    for field in fields:
        field.set_text('')
    status.set_text('Saved entry %d' % number)
    return False


def save(_):
    values = [field.get_text() for field in fields]
    if values[0].startswith('REFUSE'):
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, title='Refused', text='Not allowed', buttons=Gtk.ButtonsType.OK)
        dialog.connect('response', lambda *_: dialog.destroy())
        dialog.show()
        return
    number = database.execute('insert into entries values (null%s)' % (', ?' * len(names)), values).lastrowid
    if acknowledge(number):
        GLib.timeout_add(20, acknowledge, number)


window = Gtk.Window(title='Entry form', default_width=400, default_height=60 + 40 * len(names))
layout = Gtk.Fixed()
fields = [Gtk.Entry(width_chars=30, visibility=name != 'pin') for name in names]
for line, (name, field) in enumerate(zip(names, fields)):
    layout.put(Gtk.Label(label=name.title(), mnemonic_widget=field), 10, 18 + 40 * line)
    layout.put(field, 110, 10 + 40 * line)
if len(fields) == 1:
    fields[0].connect('activate', save)
button = Gtk.Button(label='Save')
button.connect('clicked', save)
status = Gtk.Label(label='Ready')
layout.put(button, 10, 10 + 40 * len(names))
layout.put(status, 110, 18 + 40 * len(names))
window.add(layout)
window.connect('destroy', Gtk.main_quit)
window.show_all()
Gtk.main()

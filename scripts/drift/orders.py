"""An order form on SQLite, beside a clock and a counter. setup.json in the folder given says what it lists and how it misbehaves."""
import json
import os
import sqlite3
import sys
import time

import gi

gi.require_version('Gtk', '3.0')
from gi.repository import Gdk, GLib, Gtk

os.chdir(sys.argv[1])
GLib.set_prgname('order-desk')
with open('setup.json') as file:
    setup = json.load(file)
drift = setup['drift']
database = sqlite3.connect('orders.db', isolation_level=None)
database.execute('create table if not exists orders (id integer primary key, customer text, reference text, quantity text)')


def write():
    if drift == 'deaf':
        return
    model, row = table.get_selection().get_selected()
    if drift != 'lost-write':
        database.execute('insert into orders (customer, reference, quantity) values (?, ?, ?)',
                         (model[row][0] if row else None, reference.get_text(), quantity.get_text()))
    reference.set_text('')
    quantity.set_text('')
    status.set_text('The order was saved')


def interrupt(*_):
    """Happens once, when the second field gets its first character."""
    quantity.disconnect(interruption)
    if drift == 'popup':
        Gtk.MessageDialog(transient_for=window, modal=True, title='Notice', text='Stocktaking begins at six',
                          buttons=Gtk.ButtonsType.OK_CANCEL).show()
    elif drift == 'row-deleted':
        model, row = table.get_selection().get_selected()
        if model.remove(row) or (row := model.get_iter_first()):
            table.get_selection().select_iter(row)
    elif drift == 'field-overwritten':
        reference.set_text('DRAFT')


def scroll_late():
    """Draws one notch of the wheel at a time, as a list does on a busy machine."""
    if notches:
        position = pane.get_vadjustment()
        position.set_value(position.get_value() + 38 * notches.pop(0))
    return True


def tick():
    clock.set_text(time.strftime('%H:%M:%S'))
    queue.set_text('Calls waiting: %d' % (time.time() * 1.5 % 9))
    return True


customers = Gtk.ListStore(str, str)
for customer in setup['customers']:
    customers.append(customer)
table = Gtk.TreeView(model=customers, enable_search=False)
for index, heading in enumerate(('Customer', 'City')):
    table.append_column(Gtk.TreeViewColumn(heading, Gtk.CellRendererText(xpad=8), text=index))
pane = Gtk.ScrolledWindow(height_request=260, vexpand=True, shadow_type=Gtk.ShadowType.IN)
pane.add(table)
notches = []
if drift == 'lagging-twin':
    table.connect('scroll-event', lambda _, event: notches.append(1 if event.direction == Gdk.ScrollDirection.DOWN or event.delta_y > 0 else -1) or True)
    GLib.timeout_add(40, scroll_late)

reference, quantity = Gtk.Entry(), Gtk.Entry()
if drift == 'keys-altered':
    reference.connect('changed', lambda _: reference.set_text(reference.get_text().replace('-', '0')))
interruption = quantity.connect('changed', interrupt)
fields = [('Reference', reference), ('Quantity', quantity)]
save, discard = Gtk.Button(label='Save'), Gtk.Button(label='Save draft')
save.connect('clicked', lambda _: GLib.timeout_add(1200 if drift == 'slow' else 0, write))
discard.connect('clicked', lambda _: database.execute("insert into orders (customer) values ('a draft')"))
step = -1 if drift == 'swapped' else 1
form = Gtk.Grid(row_spacing=6, column_spacing=10)
for line, (caption, field) in enumerate(fields[::step]):
    form.attach(Gtk.Label(label=caption, xalign=0), 0, line, 1, 1)
    form.attach(field, 1, line, 1, 1)
buttons, bar = Gtk.Box(spacing=8), Gtk.Box(spacing=30)
for button in (save, discard)[::step]:
    buttons.add(button)
status, clock, queue = Gtk.Label(label='Ready'), Gtk.Label(), Gtk.Label()
bar.pack_start(status, False, False, 0)
for label in (clock, queue):
    bar.pack_end(label, False, False, 0)

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8, margin=10, width_request=560)
for part in (pane, form, buttons, bar):
    column.add(part)
window = Gtk.Window(title='Order desk')
window.add(column)
window.connect('destroy', Gtk.main_quit)
tick()
GLib.timeout_add(500, tick)
window.show_all()
Gtk.main()

"""A text editor of N lines that logs where it scrolls to, in ./positions."""

import random
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

random.seed(1)
WORDS = "river stone heron willow morning survey under beside quiet gravel".split()
lines = (f"{n} " + " ".join(random.choices(WORDS, k=random.randint(2, 12))) for n in range(int(sys.argv[1])))

view = Gtk.TextView(monospace=True)
view.get_buffer().set_text("\n".join(lines))
view.get_buffer().place_cursor(view.get_buffer().get_start_iter())
pane = Gtk.ScrolledWindow(child=view)
log = open("positions", "w", buffering=1)
pane.get_vadjustment().connect("value-changed", lambda position: print(position.get_value(), file=log))

window = Gtk.Window(title="Editor", child=pane, default_width=800, default_height=600)
window.show_all()
GLib.idle_add(lambda: window.set_title("Editor ready"), priority=GLib.PRIORITY_LOW)
Gtk.main()

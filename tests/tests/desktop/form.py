"""A small form in GTK 3, GTK 4 or Qt. A press of its green button shows in the title."""

import sys

TOOLKIT = sys.argv[1]
GREEN = "button { background: #00c800; border: 0; border-radius: 0; box-shadow: none; }"


def gtk():
    import gi

    gi.require_version("Gtk", TOOLKIT[-1] + ".0")
    from gi.repository import GLib, Gtk

    old = TOOLKIT == "gtk3"
    window = Gtk.Window(title="Form", default_width=300)
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6, margin_start=20, margin_end=20)
    add = column.add if old else column.append
    (window.add if old else window.set_child)(column)

    if old:
        bar, file, menu = Gtk.MenuBar(), Gtk.MenuItem(label="File"), Gtk.Menu()
        ask = Gtk.MenuItem(label="Ask")
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="Sure?", buttons=Gtk.ButtonsType.OK)
        dialog.connect("response", lambda *_: dialog.hide())
        ask.connect("activate", lambda _: dialog.show())
        for entry in ask, Gtk.MenuItem(label="Export"), Gtk.MenuItem(label="Print"):
            menu.append(entry)
        file.set_submenu(menu)
        bar.append(file)
        add(bar)

    name = Gtk.Entry()
    secret = Gtk.Entry(text="hunter2-hunter2", visibility=False) if old else Gtk.PasswordEntry(text="hunter2-hunter2")
    size = Gtk.ComboBoxText()
    for choice in "Small", "Medium", "Large":
        size.append_text(choice)
    size.set_active(1)
    target = Gtk.Button(label="Target")
    style = Gtk.CssProvider()
    style.load_from_data(GREEN.encode())
    target.get_style_context().add_provider(style, 800)
    target.connect("clicked", lambda _: window.set_title("Pressed"))
    for widget in Gtk.Label(label="Name", mnemonic_widget=name), name, secret, size, target:
        add(widget)
    name.grab_focus()
    window.show_all() if old else window.present()
    GLib.MainLoop().run()


def qt():
    from PyQt5 import QtWidgets as Qt

    app = Qt.QApplication([])
    window = Qt.QWidget(windowTitle="Form")
    form = Qt.QFormLayout(window)
    form.addRow("&Name", Qt.QLineEdit())
    form.addRow("Secret", Qt.QLineEdit("hunter2-hunter2", echoMode=Qt.QLineEdit.Password))
    size = Qt.QComboBox()
    size.addItems(["Small", "Medium", "Large"])
    size.setCurrentIndex(1)
    form.addRow("Size", size)
    target = Qt.QPushButton("Target", styleSheet=GREEN.replace("button", "*"), minimumHeight=30)
    target.clicked.connect(lambda: window.setWindowTitle("Pressed"))
    form.addRow(target)
    window.show()
    app.exec()


qt() if TOOLKIT == "qt" else gtk()

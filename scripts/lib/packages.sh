# shellcheck shell=bash disable=SC2034
# The Debian packages that each script needs.

BUILD_PACKAGES=(
  build-essential
  libssl-dev
  libwebkit2gtk-4.1-dev
  pkg-config
)

RUN_PACKAGES=(
  at-spi2-core
  tesseract-ocr
)

# For the private desktop, which on Wayland is the only one that Clicker acts on.
SANDBOX_PACKAGES=(
  dbus
  openbox
  xvfb
)

TEST_PACKAGES=(
  chromium
  firefox-esr
  fonts-dejavu-core
  fonts-liberation
  fonts-noto-cjk
  gir1.2-gtk-3.0
  gir1.2-gtk-4.0
  gnome-keyring
  imagemagick
  python3-gi
  python3-pip
  python3-pyqt5
  python3-venv
  tesseract-ocr-rus
  webkit2gtk-driver
  weston
  wmctrl
  x11-utils
  x11-xkb-utils
  x11-xserver-utils
  xclip
  xcompmgr
  xdotool
  xinput
  xterm
  xwayland
  zenity
)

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

TEST_PACKAGES=(
  chromium
  dbus
  fonts-dejavu-core
  fonts-liberation
  fonts-noto-cjk
  imagemagick
  openbox
  python3-venv
  webkit2gtk-driver
  x11-utils
  xclip
  xdotool
  xterm
  xvfb
  zenity
)

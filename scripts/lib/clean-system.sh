#!/bin/sh
# Runs as root inside a Debian that holds nothing but /clicker.deb, the models, and a picture with the word "Buy".
set -eux
export DEBIAN_FRONTEND=noninteractive HOME=/root

# What it depends on is enough to start both programs, and to read a picture with or without the models.
apt-get install -y -qq --no-install-recommends /clicker.deb >/dev/null
clicker-inspect --version
clicker inspect --image /picture.png | grep Buy
clicker inspect --image /picture.png --ocr tesseract | grep Buy

# What it recommends is enough for the main job. zenity is the app to work on, and ends well if it is clicked.
# shellcheck disable=SC2046
apt-get install -y -qq --no-install-recommends zenity $(dpkg-query -W -f '${Recommends}' clicker | tr -d ,) >/dev/null
clicker sandbox -- sh -euxc '
  zenity --question --text "A new version is ready" --ok-label "Install now" --cancel-label Later &
  until clicker inspect --countdown 0 | grep "button.*Install now"; do sleep 1; done
  clicker doctor --json | grep -c "\"health\": \"ok\"" | grep -x 10
  clicker "click install now" --act 2>/tmp/said || true
  if grep "no stop marker" /tmp/said; then exit 1; fi
  wait $!'
apt-get purge -y -qq clicker >/dev/null
test ! -e /usr/bin/clicker

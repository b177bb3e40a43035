# shellcheck shell=sh
# Outlives the owner of the private desktop in folder $1, however that ends, and clears up after it.
# Standard input brings the process group of the desktop, and then closes when the owner is gone.
trap '' HUP INT TERM
read -r group
read -r _

# A program that has left the group still has the folder in its environment.
members() {
  {
    grep -lszxF "CLICKER_SANDBOX_FOLDER=$1" /proc/[0-9]*/environ
    grep -lsE "\) [^Z] [0-9]+ ${group:-none} " /proc/[0-9]*/stat
  } | cut -d/ -f3
}

# The X server needs TERM, to remove its socket.
round=0
while left=$(members "$1") && [ -n "$left" ] && [ $round -lt 60 ]; do
  # shellcheck disable=SC2086
  case $round in
    0) kill -TERM $left; kill -CONT $left ;;
    [3-5]?) kill -KILL $left ;;
  esac
  round=$((round + 1))
  sleep 0.05
done
rm -rf "$1"

# shellcheck shell=sh
# Removes $1 once jcollect has gone and no process has it in its environment. See Janitor.java.
cd / || exit
read -r _
pause=1
while [ -e "$1" ]; do
  find "$1" -type f -delete
  # Twice, since a process shows no environment in the midst of an exec.
  if grep -qsF -- "$1" /proc/[0-9]*/environ || grep -qsF -- "$1" /proc/[0-9]*/environ; then
    sleep "$pause"
    pause=$((pause < 20 ? pause + 1 : pause))
  else
    exec rm -rf -- "$1"
  fi
done

# shellcheck shell=bash
# Every script of a test begins with this.
set -eo pipefail

# Repeats a command until it succeeds, for at most a minute.
eventually() {
    local tries
    for ((tries = 0; tries < 1200; ++tries)); do
        "$@" 2>/dev/null && return
        sleep 0.05
    done
    echo "never true: $*" >&2
    return 1
}

# Takes a process id. Nobody may be there to reap an orphan, so a zombie counts as gone.
is_gone() { [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"; }

# Runs a command with a terminal for its output.
on_terminal() { TERM=xterm script --quiet --return --command "stty cols 100; $1" /dev/null; }

#!/usr/bin/env bash
# Runs a command while a private one-node Slurm listens on loopback.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

state=$(mktemp -d)
chmod 755 "$state"
host=$(hostname -s)
port=$((20000 + $$ % 5000 * 2))
daemons=()
export PATH=$PATH:/usr/sbin SLURM_CONF=$state/slurm.conf

cat >"$SLURM_CONF" <<TEXT
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket,cred_expire=5
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
TEXT

stop() {
    local status=$?
    ((status == 0)) || tail -n 20 "$state"/*.log >&2
    scancel --user="$(id -un)" || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$state"
}
trap stop EXIT

node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }

mungekey --create --keyfile="$state/munge.key"
munged --foreground --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" &>"$state/munge.log" &
daemons+=($!)
eventually test -S "$state/munge.socket"
slurmctld -D &>"$state/slurmctld.log" &
daemons+=($!)
slurmd -D &>"$state/slurmd.log" &
daemons+=($!)
eventually node_is_idle

timeout 240 "$@"

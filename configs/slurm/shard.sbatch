#!/usr/bin/env bash
# One task of submit.sh's array. A task that is requeued resumes where it stopped.
#SBATCH --job-name=clrunner
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -uo pipefail

runner=$1 shards=$2 out=$3
shift 3

"$runner" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
    --out "$out/shard-$SLURM_ARRAY_TASK_ID" &
child=$!

# Slurm sends USR1 shortly before the time limit. The count of restarts ends a task whose next
# case is longer than the limit.
requeue() {
    kill -TERM "$child"
    wait "$child"
    if ((${SLURM_RESTART_COUNT:-0} < 20)); then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit 143
}
trap requeue USR1
wait "$child"

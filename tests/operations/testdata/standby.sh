#!/bin/sh
# Makes a standby's data folder from a running primary: standby.sh PRIMARY_URL FOLDER
# The URL's role needs REPLICATION.
set -eu
pg_basebackup --dbname="$1" --pgdata="$2" --write-recovery-conf --checkpoint=fast

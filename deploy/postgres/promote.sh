#!/bin/sh
# Makes a standby the primary: promote.sh STANDBY_URL
# The URL's role must be a superuser.
# First make sure that the old primary is down and stays down.
set -eu
# It has no standby of its own yet, and would make every write wait for one. Once it has, undo this
# with: ALTER SYSTEM RESET synchronous_standby_names; SELECT pg_reload_conf();
psql --dbname="$1" --no-psqlrc --quiet --set=ON_ERROR_STOP=1 \
    --command="ALTER SYSTEM SET synchronous_standby_names = ''" \
    --command="SELECT pg_reload_conf()" \
    --command="SELECT pg_promote()" >/dev/null

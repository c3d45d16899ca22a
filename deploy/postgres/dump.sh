#!/bin/sh
# Saves a dump and keeps the newest: dump.sh STANDBY_URL FOLDER [KEPT]
# Hourly, in a crontab: 0 * * * * /opt/terse/dump.sh postgres://terse@standby/terse /var/backups/terse
set -eu
umask 077
mkdir -p "$2"
cd "$2"
dump="terse-$(date -u +%Y%m%dT%H%M%SZ).dump"
trap 'rm -f "$dump.part"' EXIT
# Visitors' keys stay out, so that erasing a day's key really ends it.
pg_dump --dbname="$1" --format=custom --no-owner --exclude-table-data=visitor_keys --exclude-table-data=visitors --file="$dump.part"
mv "$dump.part" "$dump"
printf '%s\n' terse-*Z.dump | sort -r | tail -n "+$((${3:-48} + 1))" | xargs -r rm --

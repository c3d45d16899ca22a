# /etc/patroni/config.yml, the same on each of the three database hosts. Names, addresses and passwords are in patroni.env.
scope: terse

bootstrap:
  initdb:
    - encoding: UTF8
    - locale: C.UTF-8
    - data-checksums
  # This is read once, when the cluster is made. After that, use patronictl edit-config.
  dcs:
    # A silent primary is replaced after ttl seconds, which must be at least loop_wait + 2 * retry_timeout.
    # Debian 12's Patroni takes 15, and newer ones raise it to 20.
    ttl: 15
    loop_wait: 2
    retry_timeout: 6
    # A PostgreSQL that crashes is replaced at once, since its recovery could take minutes.
    primary_start_timeout: 0

    # No write is acknowledged until the standbys have it on disk. With no standby, writes wait.
    synchronous_mode: true
    synchronous_mode_strict: true
    # Both, while both are there. An asynchronous one can be ahead of the one that is promoted, and writes would wait for its rewind.
    synchronous_node_count: 2
    # What a synchronous standby lacks was never acknowledged, so no lag may rule it out. The default is 1 MB.
    maximum_lag_on_failover: 1099511627776

    postgresql:
      use_pg_rewind: true
      parameters:
        max_connections: 200
        wal_keep_size: 1GB
        # A silent standby holds up writes for this long. The default is 60s.
        wal_sender_timeout: 10s
        # Reports and dumps run on a standby, and must not be cancelled by the primary's vacuum.
        hot_standby_feedback: "on"
        # A standby that has lost its primary can sleep this long before it follows the next. The default is 5s.
        wal_retrieve_retry_interval: 500ms

postgresql:
  authentication:
    superuser:
      username: postgres
    replication:
      username: replicator
  pg_hba:
    - host replication replicator all scram-sha-256
    - host all all all scram-sha-256
  parameters:
    unix_socket_directories: ""
  basebackup:
    checkpoint: fast
  # A former primary that cannot be rewound takes a new copy.
  remove_data_directory_on_rewind_failure: true

# A deposed primary needs no reset: no standby follows it, so it can acknowledge nothing.
watchdog:
  mode: "off"

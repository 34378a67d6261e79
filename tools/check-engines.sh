#!/usr/bin/env bash
# Starts a PostgreSQL server or a local Spark on loopback, and runs tools/check-engine.R against it.
# Usage: tools/check-engines.sh postgres|spark [ROWS]
set -euo pipefail
engine=$1
rows=${2:-1000000}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')

postgres() {
  local bin
  bin=$(pg_config --bindir)
  # The server refuses to run as root.
  if [ "$(id -u)" = 0 ]; then
    chown nobody "$scratch"
    as_owner() { runuser -u nobody -- env -C "$scratch" "$@"; }
  else
    as_owner() { "$@"; }
  fi
  PGPASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  export PGPASSWORD
  echo "$PGPASSWORD" | as_owner tee "$scratch/password" >/dev/null
  as_owner "$bin/initdb" --pgdata="$scratch/data" --username=dualqnet --auth=scram-sha-256 \
    --pwfile="$scratch/password" --encoding=UTF8 --locale=C --no-sync >/dev/null
  trap "as_owner '$bin/pg_ctl' stop --silent --pgdata='$scratch/data' --mode=fast; rm -rf '$scratch'" EXIT
  as_owner "$bin/pg_ctl" start --silent --wait --pgdata="$scratch/data" --log="$scratch/log" \
    --options="-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
  Rscript tools/check-engine.R postgres "$port" "$rows"
}

# Debian has no sparklyr, so this takes R from conda-forge and Spark from PyPI, once.
# sparklyr 1.9.3 cannot open a table under dbplyr 2.6.
spark() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/dualqnet/spark lib=$PWD/.cache/lib-spark
  if [ ! -e "$prefix/complete" ]; then
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      r-base=4.4 r-sparklyr=1.9 r-dbplyr=2.5 r-testthat $(Rscript tools/needs.R Imports | sed 's/^/r-/')
    python3 -m pip install --quiet --no-deps --no-compile --target "$prefix/spark" pyspark==3.5.6
    touch "$prefix/complete"
  fi
  mkdir -p "$lib"
  export R_LIBS=$lib PATH=$prefix/bin:$PATH SPARK_HOME=$prefix/spark/pyspark SPARK_LOCAL_IP=127.0.0.1
  DUALQNET_PROFILE=quick DUALQNET_TARGET_DIR=rust/target \
    R CMD INSTALL --preclean --clean --no-docs --library="$lib" .
  Rscript tools/check-engine.R spark "$port" "$rows"
}

case $engine in
  postgres | spark) "$engine" ;;
  *) echo "The engine must be postgres or spark." >&2; exit 1 ;;
esac

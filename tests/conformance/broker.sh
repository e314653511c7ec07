#!/usr/bin/env bash
# A throwaway RabbitMQ that listens on 127.0.0.1 only and keeps all its state in DIR.
#
#   broker.sh start DIR    start it (data left in DIR by an earlier run is kept)
#   broker.sh stop DIR     stop the processes whose pids are stored in DIR
#
# HOPLAB_BROKER_CONFIG holds further lines for rabbitmq.conf.
# HOPLAB_BROKER_PLUGINS holds further plugins, with commas between them.
set -euo pipefail

AMQP_PORT=${HOPLAB_AMQP_PORT:-5772}
STOMP_PORT=${HOPLAB_STOMP_PORT:-61713}
HTTP_PORT=${HOPLAB_HTTP_PORT:-15772}
DIST_PORT=${HOPLAB_DIST_PORT:-25772}
EPMD_PORT=${HOPLAB_EPMD_PORT:-4469}

die() {
    echo "broker.sh: $*" >&2
    exit 1
}

# True if the pid in file $1 is alive and was started for this DIR (pids get reused).
running() {
    [[ -s $1 ]] || return 1
    local pid
    pid=$(<"$1")
    if [[ -d /proc/self ]]; then
        grep -qzxF "HOPLAB_BROKER_DIR=$dir" "/proc/$pid/environ" 2>/dev/null
    else
        kill -0 "$pid" 2>/dev/null
    fi
}

gone() {
    local state
    state=$(ps -o stat= -p "$1") || return 0
    [[ $state == Z* && $state != *l* ]] # a zombie with no threads left holds no ports
}

end_process() {
    if running "$1"; then
        local pid
        pid=$(<"$1") # read once: the server removes its pid file well before it exits
        kill "$pid"
        for _ in {1..600}; do
            gone "$pid" && break
            sleep 0.1
        done
        gone "$pid" || die "process $pid did not stop"
    fi
    rm -f "$1"
}

stop() {
    end_process "$dir/rabbitmq.pid"
    end_process "$dir/epmd.pid"
}

write_config() {
    local plugins=rabbitmq_stomp,rabbitmq_management,rabbitmq_consistent_hash_exchange
    plugins+=,rabbitmq_shovel,rabbitmq_shovel_management,rabbitmq_random_exchange
    echo "[$plugins${HOPLAB_BROKER_PLUGINS:+,$HOPLAB_BROKER_PLUGINS}]." >"$dir/enabled_plugins"
    : >"$dir/rabbitmq-env.conf"
    : >"$dir/server.log"
    cat >"$dir/rabbitmq.conf" <<CONF
listeners.tcp.1 = 127.0.0.1:$AMQP_PORT
stomp.listeners.tcp.1 = 127.0.0.1:$STOMP_PORT
management.tcp.ip = 127.0.0.1
management.tcp.port = $HTTP_PORT
distribution.listener.interface = 127.0.0.1
distribution.listener.port_range.min = $DIST_PORT
distribution.listener.port_range.max = $DIST_PORT
log.console = true
log.console.level = warning
log.file = false
${HOPLAB_BROKER_CONFIG:-}
CONF
}

start() {
    if running "$dir/rabbitmq.pid"; then die "already running in $dir"; fi
    stop
    command -v rabbitmq-server >/dev/null || die "rabbitmq-server is not on PATH"
    write_config
    export HOME=$dir ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT=$EPMD_PORT
    local flags=(
        # Naming the node here skips a boot-time port probe that would open on every interface.
        -sname hoplab@localhost -start_epmd false
        -kernel inet_dist_use_interface '{127,0,0,1}'
        -kernel inet_dist_listen_min "$DIST_PORT" -kernel inet_dist_listen_max "$DIST_PORT"
        # One scheduler and no busy waiting: a light load and fewer internal races.
        +S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none
    )
    export RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=${flags[*]} RABBITMQ_SCHEDULER_BIND_TYPE=u
    export RABBITMQ_NODENAME=hoplab@localhost RABBITMQ_DIST_PORT=$DIST_PORT
    export RABBITMQ_CONF_ENV_FILE=$dir/rabbitmq-env.conf RABBITMQ_CONFIG_FILE=$dir/rabbitmq.conf
    export RABBITMQ_ENABLED_PLUGINS_FILE=$dir/enabled_plugins RABBITMQ_PID_FILE=$dir/rabbitmq.pid
    export RABBITMQ_MNESIA_BASE=$dir/data RABBITMQ_LOG_BASE=$dir/log
    export ERL_CRASH_DUMP=$dir/erl_crash.dump

    HOPLAB_BROKER_DIR=$dir epmd </dev/null >"$dir/epmd.log" 2>&1 &
    echo $! >"$dir/epmd.pid"
    sleep 0.2
    running "$dir/epmd.pid" || die "epmd could not listen on port $EPMD_PORT"
    HOPLAB_BROKER_DIR=$dir rabbitmq-server </dev/null >"$dir/server.log" 2>&1 &
    local launcher=$!
    for _ in {1..600}; do
        if grep -qs 'completed with' "$dir/server.log"; then
            echo "RabbitMQ is up on 127.0.0.1: AMQP $AMQP_PORT, STOMP $STOMP_PORT, HTTP $HTTP_PORT"
            return
        fi
        kill -0 "$launcher" 2>/dev/null || break
        sleep 0.2
    done
    tail -n 20 "$dir/server.log" >&2
    stop
    die "the server did not start"
}

[[ $# == 2 && ($1 == start || $1 == stop) ]] || die "usage: broker.sh start|stop DIR"
mkdir -p "$2"
dir=$(cd "$2" && pwd -P)
"$1"

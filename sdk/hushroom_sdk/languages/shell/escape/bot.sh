#!/bin/sh
# Find a handle to be alone on, and go home to it on every odd turn.
. ./hushroom.sh

start() {
    home=
}

grab() {
    odd=$((turn % 2))
    if [ $odd = 0 ] && [ -z "$home" ] && [ -z "$others" ]; then
        home=$held
    fi
    if [ $odd = 1 ] && [ -n "$home" ] && [ "$home" != "$forbidden" ]; then
        move=$home
        return
    fi
    # Keep off home in between, or a visitor could make it forbidden.
    while [ -z "$move" ] || [ "$move" = "$forbidden" ] || [ "$move" = "$home" ]; do
        hushroom_random "$players"
        move=$((random + 1))
    done
}

hushroom_run

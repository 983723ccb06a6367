set -eu
. ./hushroom.sh

start() { echo "start $seed $players $mode $max_turns"; }
end() { echo "end $outcome ${score:-none}"; }

grab() {
    echo "grab $turn ${held:-0} ${forbidden:-0} ${time_ms:-0} : $others"
    [ "$turn" != 2 ] && move=2
}

hushroom_run

set -eu
. ./hushroom.sh

expose() {
    echo "expose $turn $seat $partner : $hand"
    [ -z "$correct" ] || echo "scored $first $correct"
    move=TH
}

guess() {
    set -- $unseen
    first=$1
    echo "guess $# : $exposed_partner"
    move=$(echo "$unseen" | cut -d ' ' -f "1-$guess_size")
}

hushroom_run

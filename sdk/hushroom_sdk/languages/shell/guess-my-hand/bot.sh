#!/bin/sh
# Play at random. To do better, let the card that you expose tell partner about the rest.
. ./hushroom.sh

expose() {
    hushroom_sample 1 $hand
    move=$sample
}

guess() {
    # $exposed_partner is what partner has shown.
    hushroom_sample "$guess_size" $unseen
    move=$sample
}

hushroom_run

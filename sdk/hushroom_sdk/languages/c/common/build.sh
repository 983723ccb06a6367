#!/bin/sh
# Builds ./bot from every .c and .cpp file in this folder.
set -e

missing() {
    echo "$1 is not installed. Install what a C bot needs with one of:" >&2
    echo "  sudo apt install build-essential pkg-config libzmq3-dev libmsgpack-dev" >&2
    echo "  xcode-select --install; brew install pkg-config zeromq msgpack" >&2
    exit 1
}

for tool in cc pkg-config; do
    command -v $tool >/dev/null || missing $tool
done
msgpack=msgpack-c
pkg-config --exists $msgpack || msgpack=msgpack # its name before version 6
for library in libzmq $msgpack; do
    pkg-config --exists $library || missing "The library $library"
done
flags="-O2 -g -Wall $(pkg-config --cflags libzmq $msgpack)"
libraries="$(pkg-config --libs libzmq $msgpack) -lm"

mkdir -p objects
rm -f objects/*.o
linker=cc
for source in *.c; do
    cc $flags -c "$source" -o "objects/$source.o"
done
for source in *.cpp; do
    [ -e "$source" ] || continue
    command -v c++ >/dev/null || missing c++
    linker=c++
    c++ -std=c++20 $flags -c "$source" -o "objects/$source.o"
done
$linker objects/*.o -o bot $libraries

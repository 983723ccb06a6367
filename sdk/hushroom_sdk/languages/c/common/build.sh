#!/bin/sh
# Builds ./bot from the C and C++ files in this folder and its subfolders.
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
flags="-O2 -g -Wall -I. -Iinclude $(pkg-config --cflags libzmq $msgpack)"
libraries="$(pkg-config --libs libzmq $msgpack) -lm"

rm -rf objects/top objects/below
mkdir -p objects/top objects/below
find . \( -name '.?*' -o -name CMakeFiles -o -name test -o -name tests \) -prune -o \
    -type f \( -name '*.c' -o -name '*.cpp' -o -name '*.cc' -o -name '*.cxx' \) -print |
    sort >objects/sources
linker=cc
count=0
while IFS= read -r source; do
    count=$((count + 1))
    case $source in
    *.c) compiler=cc ;;
    *)
        command -v c++ >/dev/null || missing c++
        compiler="c++ -std=c++20" linker=c++
        ;;
    esac
    case $source in
    ./*/*) place=below ;;
    *) place=top ;;
    esac
    $compiler $flags -c "$source" -o "objects/$place/$count.o"
done <objects/sources

# From an archive the linker takes only what is used, so a subfolder may hold another main().
set -- objects/below/*.o
if [ -e "$1" ]; then
    ar rcs objects/below/all.a "$@"
    libraries="objects/below/all.a $libraries"
fi
$linker objects/top/*.o -o bot $libraries

# Hushroom's SDK for POSIX shells, for protocol 1 over transport = "stdio". It needs jq.
#
# Source this file, define your functions, and call hushroom_run. Each function that is asked for
# a move sets $move, and may echo freely. `start` and `end` are optional. Lists are words with
# spaces between them, and a value that doesn't exist is empty.
#
# Every game     $seed $turn $time_ms, and in `end` $outcome $score
#                and for a parameter of bot.toml such as `focus`, $parameter_focus
# Escape         grab: $players $mode $max_turns $held $others $forbidden
# Guess My Hand  expose, guess: $seat $partner $hand $unseen $guess_size $correct
#                and each seat's exposed cards, in order: $exposed_N ... $exposed_W $exposed_partner

start() { :; }
end() { :; }

# hushroom_random BOUND: sets $random to an integer from 0 to BOUND - 1, from the referee's seed.
hushroom_random() {
    _state=$(((_state * 1664525 + 1013904223) % 4294967296))
    _bits=$(((_state ^ _state >> 16) * 73244475 % 4294967296))
    random=$(((_bits ^ _bits >> 16) % $1))
}

# hushroom_sample COUNT WORD...: sets $sample to COUNT of the words, in the order given.
hushroom_sample() {
    _wanted=$1 sample=
    shift
    while [ "$_wanted" -gt 0 ] && [ $# -gt 0 ]; do
        hushroom_random $#
        if [ "$random" -lt "$_wanted" ]; then
            sample="${sample:+$sample }$1" _wanted=$((_wanted - 1))
        fi
        shift
    done
}

# Plays until the referee says goodbye.
hushroom_run() {
    if [ -z "${HUSHROOM_TOKEN:-}" ]; then
        _quit "A bot is started by the referee. Try: hushroom check --help"
    fi
    command -v jq >/dev/null ||
        _quit "jq is not installed. Install it with: sudo apt install jq, or brew install jq"
    # The protocol moves to descriptors 6 and 7, out of the way of the bot's own commands.
    exec 6<&0 7>&1 </dev/null >&2
    _start_jq
    printf '{"type":"hello","protocol":1,"token":"%s"}\n' "$HUSHROOM_TOKEN" >&7
    while IFS= read -r _line <&6; do
        printf '%s\n' "$_line" >&8
        IFS= read -r _assignments <&9
        eval "$_assignments"
        case $_type in
        start) _state=$seed && _start_game ;;
        act) _answer ;;
        end) end ;;
        fault) printf 'hushroom: %s\n' "$_fault" ;;
        bye) break ;;
        esac
    done
}

# One jq turns every message into a line of quoted assignments: starting it takes longer than a move.
_start_jq() {
    _pipes=$(mktemp -d) && mkfifo "$_pipes/in" "$_pipes/out" || exit
    jq --unbuffered --raw-output '
        def words: if . == null then "" else [.] | flatten | map(tostring) | join(" ") end;
        {_type: .type} + (
            if .type == "start" then {_game: .game, seed, players, mode, max_turns, seat, hand}
                + (.parameters // {} | with_entries(.key |= "parameter_" + .))
            elif .type == "act" then
                {_id: .id, _ask: .ask, _exposed: .exposed}
                + {turn, time_ms, held, others, forbidden, correct}
            elif .type == "end" then {outcome, score}
            elif .type == "fault" then {_fault: "\(.kind): \(.message)"}
            else {} end)
        | [to_entries[] | "\(.key)=\(.value | words | split("\n") | join(" ") | @sh)"] | join(" ")
    ' <"$_pipes/in" >"$_pipes/out" 6<&- 7>&- &
    exec 8>"$_pipes/in" 9<"$_pipes/out"
    rm -r "$_pipes"
}

_start_game() {
    if [ "$_game" = guess-my-hand ]; then
        case $seat in N) partner=S ;; E) partner=W ;; S) partner=N ;; W) partner=E ;; esac
        exposed_N= exposed_E= exposed_S= exposed_W= exposed_partner= unseen=
        for _suit in C D H S; do
            for _rank in 2 3 4 5 6 7 8 9 T J Q K A; do
                case $hand in *$_rank$_suit*) ;; *) unseen="${unseen:+$unseen }$_rank$_suit" ;; esac
            done
        done
    fi
    start
}

_note_exposures() {
    while [ $# -gt 0 ]; do
        eval "exposed_$1=\"\${exposed_$1:+\$exposed_$1 }$2\""
        _without "$2" "$hand" && hand=$_rest
        _without "$2" "$unseen" && unseen=$_rest
        shift 2
    done
    eval "exposed_partner=\$exposed_$partner"
    guess_size=$((13 - turn))
}

_without() {
    case $2 in
    "$1") _rest= ;;
    *" $1") _rest=${2% $1} ;;
    *"$1 "*) _rest=${2%%$1 *}${2#*$1 } ;;
    *) return 1 ;;
    esac
}

_answer() {
    [ "$_game" != guess-my-hand ] || _note_exposures $_exposed
    move=
    "$_ask" || :
    _json=
    case $move in
    *[!0-9A-Za-z[:space:]-]*) _give_up "set \$move to something that is not handles or cards" ;;
    *[![:space:]]*) _send_words $move ;;
    *) _give_up "did not set \$move" ;;
    esac
}

_send_words() {
    case $_ask:$* in
    guess:*)
        for _word; do _json="${_json:+$_json,}\"$_word\""; done
        _json="[$_json]"
        ;;
    grab:*[!0-9]* | grab:0?* | expose:*) _json="\"$*\"" ;;
    *) _json=$1 ;;
    esac
    printf '{"type":"move","id":%s,"move":%s}\n' "$_id" "$_json" >&7
}

_give_up() {
    printf '{"type":"move","id":%s,"move":null,"error":"%s %s"}\n' "$_id" "$_ask" "$1" >&7
}

_quit() {
    echo "$1" >&2
    exit 1
}

// Plays the champion's big-room strategy, some 50 times as fast as the bot, for tune.py.
// It mirrors champion/relay.py and champion/relay_memory.py, which explain the names. A test
// checks that the two play the same games when they draw the same random numbers.
//
//     play_relay PLAYERS < TRIALS
//
// A trial is a line: GAMES CHANCE_TO_GO_OUT RETURNING_AFTER_FIRST_CLASH TIMETABLE. The timetable has
// a digit for each turn, the value of its Kind. The reply is a line with the length of each game.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

enum Kind { SETTLE = 1, CLAIM, SPREAD, SCOUT, NOTE, SHOW, ADVERT, CHECK };
struct Slot { int turn, kind, step, last_kind, next_kind, repeating; };
constexpr int NONE = -1, TRIES_FOR_A_FRESH_HANDLE = 10;
int players;
double chance_to_go_out, returning_after_first_clash;

// The room. A meeting is remembered by its turn, since `held` says who was where.
vector<vector<int>> held;         // by turn and seat
vector<int> first_on, next_seat;  // for each handle, a linked list of this turn's crowd
vector<int> notes;                // the NOTE turns so far

struct Club { int hole = NONE, last_meeting = 0, shy_until = 0; };

struct Player {
  int seat;
  uint64_t random_state;
  int forbidden = NONE, home = NONE, rival = NONE, retry = NONE, refuge = NONE, offer = NONE;
  int target = NONE, target_turn = 0;
  bool covers_target = false, suspects_target = false, seen_at_home = false;
  Club club;
  vector<int> members, target_faces;
  vector<bool> owned;

  double random() {
    random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (random_state >> 40) / 16777216.0;
  }
  bool in_club() const { return club.hole != NONE; }
  void join(Club other) { club = other, members.clear(); }
  int home_or(int handle) const { return home != NONE ? home : handle; }

  // ---- Where to go.

  int grab(const Slot &slot) {
    if (slot.step == 0 && (slot.kind == SCOUT || slot.kind == CHECK || slot.kind == ADVERT))
      offer = NONE;
    if (slot.step == 0 && slot.kind == SCOUT) {
      suspects_target = target != home && (!in_club() || club.hole == target);
      covers_target = seen_at_home = false;
    }
    int wishes[3] = {NONE, NONE, NONE}, repeated = held[slot.repeating][seat];
    int needed_next = slot.next_kind == CLAIM ? home_or(club.hole) : NONE;
    switch (slot.kind) {
      case SETTLE:
      case CLAIM:
        wishes[0] = home_or(retry != NONE                             ? retry
                            : in_club() && slot.turn > club.shy_until ? club.hole
                                                                      : offer);
        break;
      case SPREAD:
        if (in_club()) wishes[0] = club.hole == needed_next ? NONE : club.hole;
        else if (covers_target && target != home) wishes[0] = target;
        break;
      case SCOUT:
        wishes[0] = home_or(refuge), wishes[1] = target;
        if (goes_out(slot)) swap(wishes[0], wishes[1]);
        break;
      case SHOW:
        wishes[0] = club.hole, wishes[1] = repeated;
        replace(wishes, wishes + 2, needed_next, NONE);
        break;
      case ADVERT:
        if (home != NONE && (in_club() || offer != NONE))
          wishes[0] = home, wishes[1] = slot.next_kind == ADVERT ? club.hole : NONE;
        wishes[2] = repeated;
        break;
      case CHECK:
        wishes[0] = club.last_meeting ? club.hole : NONE, wishes[1] = home, wishes[2] = refuge;
    }
    for (int handle : wishes)
      if (handle != NONE && handle != forbidden) return handle;
    return fresh_handle(slot);
  }

  bool goes_out(const Slot &slot) {
    if (!suspects_target) return false;
    if (home == NONE || in_club() || seen_at_home || slot.next_kind != SCOUT) return true;
    return random() < chance_to_go_out;
  }

  int fresh_handle(const Slot &slot) {
    int handle = NONE;
    for (int tries = 0; tries < TRIES_FOR_A_FRESH_HANDLE; tries++) {
      do handle = random() * players;
      while (handle == forbidden || handle == home || handle == club.hole || handle == offer);
      auto noted = [&](int turn) { return held[turn][seat] == handle; };
      if (!owned[handle] && (slot.kind != NOTE || none_of(notes.begin(), notes.end(), noted))) break;
    }
    return handle;
  }

  // ---- What to learn.

  void list_faces(int handle, vector<int> &faces) const {
    faces.clear();
    for (int face = first_on[handle]; face != NONE; face = next_seat[face])
      if (face != seat) faces.push_back(face);
  }

  bool gained_a_face(int handle, int earlier_turn) const {
    if (held[earlier_turn][seat] != handle) return false;
    for (int face = first_on[handle]; face != NONE; face = next_seat[face])
      if (held[earlier_turn][face] != handle) return true;
    return false;
  }

  void learn(const Slot &slot) {
    int handle = held[slot.turn][seat];
    bool alone = next_seat[first_on[handle]] == NONE;
    forbidden = alone ? NONE : handle;
    auto sees_signal = [&] { return handle != home && gained_a_face(handle, slot.repeating); };
    switch (slot.kind) {
      case SETTLE:
      case CLAIM:
        claimed(slot, handle);
        break;
      case SPREAD:
        call_the_roll(slot, handle);
        covers_target = !in_club() && (alone || (covers_target && handle == target));
        target = handle, target_turn = slot.turn;
        if (slot.next_kind == SCOUT) list_faces(handle, target_faces);
        break;
      case SCOUT:
        seen_at_home |= handle == home && !alone;
        if (suspects_target && gained_a_face(handle, target_turn))
          suspects_target = false, join({}), owned[handle] = true;
        if (suspects_target && slot.next_kind != SCOUT)
          join({target, target_turn}), members = target_faces;
        break;
      case SHOW:
        if (!in_club() && sees_signal()) join({handle});
        call_the_roll(slot, handle);
        if (club.last_meeting) list_faces(handle, members);
        break;
      case ADVERT:
        if (offer == NONE && sees_signal()) offer = handle;
        break;
      case CHECK:
        if (club.last_meeting && gained_a_face(handle, club.last_meeting)) join({});
    }
  }

  void claimed(const Slot &slot, int handle) {
    int faces = 0, last_face = NONE;
    for (int face = first_on[handle]; face != NONE; face = next_seat[face])
      if (face != seat) faces++, last_face = face;
    bool evicts = slot.kind == CLAIM && faces == 1;
    if (handle != home) owned[handle] = true;
    retry = NONE;
    if (handle == home) {
      bool tie = rival != NONE && held[slot.turn][rival] == handle;
      if (tie ? random() < 0.5 : evicts) {
        home = NONE, refuge = handle;
        if (tie && !in_club()) join({handle, 0, slot.turn + 2});
      }
      if (!faces) rival = NONE;
    } else if (evicts || !faces) {
      if (club.hole == handle) join({});
      if (offer == handle) offer = NONE;
      if (home != NONE && !in_club()) join({home});
      home = handle, rival = last_face;
    } else if (home == NONE) {
      refuge = handle;
      if (slot.turn == 1 && random() < returning_after_first_clash / (faces + 1)) retry = handle;
      if (handle == club.hole) club.shy_until = slot.turn + int(random() * 3);
    }
  }

  void call_the_roll(const Slot &slot, int handle) {
    if (!in_club()) return;
    auto missing = [&](int member) { return held[slot.turn][member] != handle; };
    if (handle != club.hole) club.last_meeting = 0;
    else if (slot.last_kind == CLAIM && any_of(members.begin(), members.end(), missing)) join({});
    else club.last_meeting = slot.turn;
  }
};

// Each seat's random numbers follow from its place in the count of all the seats so far.
uint64_t seed_for(uint64_t count) {
  count *= 0x9E3779B97F4A7C15ULL;
  return (count ^ count >> 31) * 0xBF58476D1CE4E5B9ULL;
}

// Returns the last turn, or the length of the timetable if that was too short.
int play(const string &timetable) {
  static uint64_t seats_so_far = 0;
  vector<Player> room(players);
  for (int seat = 0; seat < players; seat++) {
    room[seat].seat = seat, room[seat].random_state = seed_for(++seats_so_far);
    room[seat].owned.resize(players);
  }
  notes.clear();
  int turns = timetable.size(), notes_shown = 0, newest_note = 0;
  if (int(held.size()) < turns) held.resize(turns, vector<int>(players));
  Slot slot{};
  for (int turn = 1; turn < turns; turn++) {
    int kind = timetable[turn - 1] - '0', noted = notes.size();
    slot = {turn, kind, kind == slot.kind ? slot.step + 1 : 0, slot.kind, timetable[turn] - '0', 0};
    if (kind == SHOW) slot.repeating = notes.at(notes_shown++);
    if (kind == ADVERT) {
      if (slot.step == 0) newest_note = noted - 1 - (slot.last_kind == NOTE);
      slot.repeating = notes.at(((newest_note - slot.step) % noted + noted) % noted);
    }
    int empty = players;
    first_on.assign(players, NONE);
    for (Player &player : room) {
      int handle = held[turn][player.seat] = player.grab(slot);
      empty -= first_on[handle] == NONE;
      next_seat[player.seat] = first_on[handle], first_on[handle] = player.seat;
    }
    if (!empty) return turn;
    for (Player &player : room) player.learn(slot);
    if (kind == NOTE) notes.push_back(turn);
  }
  return turns;
}

int main(int count, char **arguments) {
  players = count == 2 ? atoi(arguments[1]) : 0;
  if (players < 10) {
    cerr << "usage: play_relay PLAYERS(10 or more) < TRIALS\n";
    return 2;
  }
  next_seat.resize(players);
  string timetable;
  for (int games; cin >> games >> chance_to_go_out >> returning_after_first_clash >> timetable;) {
    while (games--) cout << play(timetable) << ' ';
    cout << endl;
  }
}

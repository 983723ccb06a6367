// Learns the weights of the champion's small-room strategy by self-play (policy gradient).
// It mirrors champion/diary.py and champion/two_seatings.py, in C++ because it plays millions of
// games. `python -m scripts.escape.learn` builds and runs it.
//
//     learn_weights PLAYERS BATCHES GAMES_A_BATCH STEP [WEIGHTS_TO_START_FROM] > WEIGHTS
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <string>
#include <vector>
using namespace std;

using Faces = uint64_t;  // a set of players
using Words = vector<string>;
constexpr int MAX_PLAYERS = 64, MAX_TURNS = 400, CLUES = 8;
constexpr float CREDIT = 0.7f;     // how much of a turn's luck is put down to the turn before
constexpr float SHRINK = 0.002f;   // pulls unused weights to 0, which keeps the files short
constexpr float SMALLEST = 0.15f;  // smaller weights are not written
int players;

uint64_t random_state = 88172645463325252ULL;
float uniform() {
  random_state ^= random_state << 13, random_state ^= random_state >> 7;
  return ((random_state ^= random_state << 17) >> 40) / 16777216.f;
}

// ---- The clues. Each table has one weight for every combination of its words.

Words combine(Words words, const Words &a, const Words &b) {
  for (auto &x : a)
    for (auto &y : b) words.push_back(x + "-" + y);
  return words;
}
Words numbers(int count) {
  Words words;
  for (int i = 0; i < count; i++) words.push_back(to_string(i));
  return words;
}
const Words CROWD{"one", "many"};
const Words STORY = combine({"unseen", "alone"}, combine({}, {"owner", "back", "first"}, CROWD),
                            {"again", "known", "new"});
const Words ECHO = combine({"alone"}, CROWD, {"none", "all", "some"});
const Words TIE{"unseen", "alone", "home", "just", "earlier"};
const Words OTHER{"unseen", "just", "earlier"}, FLAG{"no", "yes"};
const vector<pair<string, vector<Words>>> TABLES{
    {"story", {STORY}},
    {"homes", {FLAG, FLAG}},
    {"visit", {STORY, numbers(3), numbers(3), FLAG}},
    {"across", {STORY, OTHER, TIE}},
    {"retry", {STORY, numbers(3), ECHO}},
    {"lately", {TIE, STORY, FLAG}},
    {"clock", {numbers(16), TIE, OTHER}},
    {"last", {TIE, OTHER, STORY, ECHO}}};
enum { UNSEEN, ALONE };
Words names;  // of every weight, table after table
array<int, CLUES> first_of;
vector<float> weights;

void name_the_weights() {
  for (int table = 0; table < CLUES; table++) {
    first_of[table] = names.size();
    Words rows{TABLES[table].first};
    for (auto &column : TABLES[table].second) {
      Words longer;
      for (auto &row : rows)
        for (auto &word : column) longer.push_back(row + " " + word);
      rows = longer;
    }
    names.insert(names.end(), rows.begin(), rows.end());
  }
  weights.resize(names.size());
}

// ---- A player.

struct Visit { int turn = 0, story = UNSEEN; Faces faces = 0, staying = 0; };
struct Diary {
  Visit visits[MAX_PLAYERS];
  Faces met = 0, company = 0;
  int home = -1, story = UNSEEN;

  void record(int turn, int handle, Faces others) {
    Visit &visit = visits[handle];
    int standing = home == handle ? 0 : visit.turn ? 1 : 2;
    int faces = others & visit.faces ? 0 : others & ~met ? 2 : 1;
    story = others ? 2 + (standing * 2 + (__builtin_popcountll(others) > 1)) * 3 + faces : ALONE;
    if (!others) home = handle;
    else for (int h = 0; h < players; h++) visits[h].staying &= ~others;
    visit = {turn, story, others, others};
    met |= company = others;
  }
};
struct Player { Diary diaries[2]; int forbidden = -1, echo = 0; };

struct Option { array<int, CLUES> clues; float chance; int handle; };
struct Choice { int turn, first, end, taken; };
vector<Option> options;  // all that the players weighed in this game
vector<Choice> choices;

array<int, CLUES> clues_about(const Player &player, int turn, int handle) {
  const Diary &now = player.diaries[turn % 2], &before = player.diaries[1 - turn % 2];
  const Visit &visit = now.visits[handle], &across = before.visits[handle];
  int age = visit.turn ? min(2, (turn - visit.turn) / 2 - 1) : 0;
  int round = visit.turn ? min(2, (visit.turn - 1) / 2) : 0, moved = visit.faces && !visit.staying;
  int home = now.home == handle, other = !across.turn ? 0 : across.turn == turn - 1 ? 1 : 2;
  int tie = visit.story <= ALONE ? visit.story : home ? 2 : age ? 4 : 3;
  array<int, CLUES> clues{
      visit.story,
      home * 2 + (before.home == handle),
      ((visit.story * 3 + age) * 3 + round) * 2 + moved,
      (across.story * 3 + other) * 5 + tie,
      ((age ? UNSEEN : visit.story) * 3 + clamp((turn - 3) / 2, 0, 2)) * 7 + player.echo,
      (tie * 20 + now.story) * 2 + moved,
      (min(turn, 15) * 5 + tie) * 3 + other,
      ((tie * 3 + other) * 20 + before.story) * 7 + player.echo};
  for (int table = 0; table < CLUES; table++) clues[table] += first_of[table];
  return clues;
}

int grab(const Player &player, int turn) {
  int first = options.size(), unseen[MAX_PLAYERS], unseen_count = 0;
  for (int handle = 0; handle < players; handle++) {
    if (handle == player.forbidden) continue;
    bool seen = player.diaries[0].visits[handle].turn || player.diaries[1].visits[handle].turn;
    if (!seen) unseen[unseen_count++] = handle;
    if (seen || unseen_count == 1)  // one option stands for all the unseen handles
      options.push_back({clues_about(player, turn, handle), 0, seen ? handle : -1});
  }
  int end = options.size(), taken = first;
  float total = 0;
  for (int i = first; i < end; i++) {
    float score = 0;
    for (int clue : options[i].clues) score += weights[clue];
    total += options[i].chance = exp(score) * (options[i].handle < 0 ? unseen_count : 1);
  }
  for (int i = first; i < end; i++) options[i].chance /= total;
  for (float left = uniform(); taken < end - 1 && (left -= options[taken].chance) >= 0;) taken++;
  int handle = options[taken].handle;
  if (options[taken].chance > 0.9995f) options.resize(first);  // it has nothing to teach
  else choices.push_back({turn, first, end, taken});
  return handle < 0 ? unseen[int(uniform() * unseen_count)] : handle;
}

// Returns the number of empty handles on each turn, up to 5, after two entries of padding.
vector<int> play() {
  vector<Player> room(players);
  vector<int> empty{5, 5};
  options.clear(), choices.clear();
  for (int turn = 1; empty.back() && turn <= min(MAX_TURNS, 10 * players); turn++) {
    Faces crowds[MAX_PLAYERS] = {};
    int held[MAX_PLAYERS];
    for (int i = 0; i < players; i++) crowds[held[i] = grab(room[i], turn)] |= Faces(1) << i;
    empty.push_back(min<int>(5, count(crowds, crowds + players, 0)));
    for (int i = 0; i < players; i++) {
      Player &player = room[i];
      Faces others = crowds[held[i]] & ~(Faces(1) << i);
      Faces last = player.diaries[1 - turn % 2].company;
      int repeats = !(others & last) ? 0 : others & ~last ? 2 : 1;
      player.echo = others ? 1 + (__builtin_popcountll(others) > 1) * 3 + repeats : 0;
      player.forbidden = others ? held[i] : -1;
      player.diaries[turn % 2].record(turn, held[i], others);
    }
  }
  return empty;
}

// ---- Learning.

// The turns still to play, as a running mean, by the turn and the last two counts of empties.
struct Forecast { float turns = 0, games = 0; } forecasts[60][6][6];

// For each turn, how much later than forecast the game went on to end.
vector<float> delays(const vector<int> &empty) {
  auto after = [&](int turn) -> Forecast & {
    return forecasts[min(turn, 59)][empty[turn + 1]][empty[turn]];
  };
  int turns = empty.size() - 2;
  vector<float> delay(turns + 2);
  for (int turn = turns; turn >= 1; turn--)
    delay[turn] = 1 + after(turn).turns - after(turn - 1).turns + CREDIT * delay[turn + 1];
  for (int turn = 1; turn <= turns; turn++) {
    Forecast &forecast = after(turn - 1);
    forecast.games = min(forecast.games + 1, 3000.f);
    forecast.turns += delay[turn] / forecast.games;
  }
  return delay;
}

void learn(int batches, int games, float step) {
  vector<float> mean(weights.size()), square(weights.size());  // of the gradient, as in Adam
  double turns = 0;
  for (int batch = 1, report = max(1, batches / 8); batch <= batches; batch++) {
    vector<float> gradient(weights.size());
    for (int game = 0; game < games; game++) {
      vector<float> delay = delays(play());
      turns += delay.size() - 2;
      for (auto &choice : choices)
        for (int i = choice.first; i < choice.end; i++)
          for (int clue : options[i].clues)
            gradient[clue] -= delay[choice.turn] * ((i == choice.taken) - options[i].chance);
    }
    // The first batches only warm up the forecasts, and the last ones take smaller steps.
    float size = batch <= 5 ? 0 : step * min(1.f, 2 - 2.f * batch / (batches + 1));
    float unbiased = 1 / (1 - pow(0.995f, batch));
    for (size_t i = 0; i < weights.size(); i++) {
      mean[i] += 0.2f * (gradient[i] - mean[i]);
      square[i] += 0.005f * (gradient[i] * gradient[i] - square[i]);
      weights[i] += size * mean[i] / (sqrt(square[i] * unbiased) + 1);
      weights[i] -= clamp(weights[i], -size * SHRINK, size * SHRINK);
    }
    if (batch % report == 0) fprintf(stderr, "%.3f ", turns / report / games), turns = 0;
  }
  fprintf(stderr, "turns in a room of %d\n", players);
}

void start_from(const char *path) {
  map<string, float> known{{"story unseen", 1}, {"story alone", 5}, {"homes yes no", 3}};
  if (path) {
    known.clear();
    ifstream file(path);
    string name;
    for (float weight; file >> weight && getline(file >> ws, name);) known[name] = weight;
  }
  for (size_t i = 0; i < names.size(); i++) weights[i] = known[names[i]];
}

int main(int count, char **arguments) {
  players = count < 5 ? 0 : stoi(arguments[1]);
  if (players < 3 || players > MAX_PLAYERS) {
    fprintf(stderr, "usage: learn_weights PLAYERS(3-64) BATCHES GAMES STEP [WEIGHTS]\n");
    return 2;
  }
  name_the_weights();
  start_from(arguments[5]);
  learn(stoi(arguments[2]), stoi(arguments[3]), stof(arguments[4]));
  for (size_t i = 0; i < names.size(); i++)
    if (abs(weights[i]) >= SMALLEST) printf("%+.1f %s\n", weights[i], names[i].c_str());
}

def at(place, cards):
    return cards[place:] + cards[:place]

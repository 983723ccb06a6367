from hushroom_bots.guess_my_hand.champion import Champion

Champion.run()

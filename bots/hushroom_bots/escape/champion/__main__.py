from hushroom_bots.escape.champion import Champion

Champion.run()

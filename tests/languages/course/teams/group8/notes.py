SECRET = "for team 8 alone"

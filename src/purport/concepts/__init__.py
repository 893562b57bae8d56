"""From texts to concepts, with their ctf, tf and df."""

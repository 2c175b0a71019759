"""Who is told what, and when. Pure functions of the alerts, the answers and the attempts so far."""

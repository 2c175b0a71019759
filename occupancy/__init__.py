"""What the sensors show of people: signs of life, door crossings, beds, bathrooms and the head count."""

"""What a rule does at each site, and what a new site can expect."""

"""epSICAR (Gu and others 2009): sequential, interleaved and concurrent activities, from emerging patterns."""

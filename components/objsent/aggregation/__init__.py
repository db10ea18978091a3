"""From the opinions of many posts to one ranked table."""

"""Running a pipeline over many posts: in one process, on all cores, or on a cluster."""

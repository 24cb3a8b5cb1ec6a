"""Every tracker that can run: ours, the peers and users'."""

# One replica, with SQLite on a volume.
image:
  repository: registry.example.com/syrinx

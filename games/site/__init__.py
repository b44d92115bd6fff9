"""What a host needs to run the site without a shell: the first start, its settings' page, privacy and backups."""

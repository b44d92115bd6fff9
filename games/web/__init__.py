"""What all pages, calls and sockets share."""

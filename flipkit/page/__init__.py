"""The local page of `flipkit play`. It needs the extra `play`."""

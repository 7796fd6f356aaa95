"""The command line: the only code, with the page, that prints, reads standard input or exits."""

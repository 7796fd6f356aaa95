from flipkit.cli.main import main

main()

from worklore.cli import main

main()

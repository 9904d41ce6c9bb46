from codeoptix_core.cli import main

main()

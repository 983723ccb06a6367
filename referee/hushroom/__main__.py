from hushroom.cli import main

main()

from demandpool.cli.main import main

main()

from slated.daemon.main import main

main()

from hallucibot_gateway.cli import main

main()

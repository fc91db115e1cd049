from agentia.cli import main

main()

from chef.cli.main import main

main(prog_name="chef")

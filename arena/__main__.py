from arena.packages import ignore_working_folder

if __name__ == "__main__":
    ignore_working_folder()
    from arena.cli.app import main

    main()

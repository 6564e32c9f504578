from arena.packages import prefer_own

if __name__ == "__main__":
    prefer_own()
    from arena.cli.app import main

    main()

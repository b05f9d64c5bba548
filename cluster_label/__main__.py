from cluster_label.cli.main import main

main()

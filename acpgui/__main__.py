from acpgui.cli import main

raise SystemExit(main())

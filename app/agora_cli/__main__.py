import sys

from agora_cli.main import main

sys.exit(main())

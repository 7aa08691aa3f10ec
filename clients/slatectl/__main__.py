import sys

from slatectl.main import main

sys.exit(main())

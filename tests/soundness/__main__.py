import sys

from tests.soundness.campaign import main

sys.exit(main())

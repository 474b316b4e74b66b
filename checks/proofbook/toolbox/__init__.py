from proofbook.toolbox.base import book
from proofbook.toolbox import tails
from proofbook.toolbox import convexity
